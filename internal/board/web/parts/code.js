import { h } from '../lib/dom.js';
import { pretty } from '../lib/json.js';
import { button, toast } from './toast.js';

const token = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
const longestColoured = 100_000;

/**
 * JSON, coloured.
 * @param {unknown} value
 */
export function jsonBlock(value) {
  const text = pretty(value);
  const pieces = text.length > longestColoured ? [text] : text.split(token);
  return h(
    'pre.code',
    { tabindex: 0 },
    pieces.map((piece, i) => {
      if (i % 2 === 0) return piece;
      if (piece.endsWith(':')) return h('span.key', {}, piece);
      return h(piece.startsWith('"') ? 'span.text' : 'span.literal', {}, piece);
    }),
  );
}

/**
 * Text with a button that copies it.
 * @param {string} title
 * @param {string} text
 */
export function copyable(title, text) {
  const block = h('pre.code', { 'aria-label': title, tabindex: 0 }, text);
  const copy = async () => {
    getSelection()?.selectAllChildren(block);
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    if (!isSecureContext) return toast('Selected. Press Ctrl+C to copy.');
    await navigator.clipboard.writeText(text);
    return toast('Copied.');
  };
  return h('section.copyable', {}, h('div.row.spread', {}, h('h3', {}, title), button('Copy', copy)), block);
}
