import { h } from '../lib/dom.js';
import { isObject, pretty } from '../lib/json.js';
import { button, toast } from './toast.js';

const token = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
const longestColoured = 100_000;

/**
 * The path of each line's value, in a value's pretty text.
 * @type {(value: unknown, path: string) => string[]}
 */
function linePaths(value, path) {
  const members = Array.isArray(value)
    ? value.flatMap((item, i) => linePaths(item, `${path}[${i}]`))
    : Object.entries(isObject(value) ? value : {}).flatMap(([key, item]) =>
        linePaths(item, /^-?\d+$/.test(key) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
      );
  return members.length > 0 ? ['', ...members, ''] : [path];
}

/** @param {string} text */
function coloured(text) {
  return text.split(token).map((piece, i) => {
    if (i % 2 === 0) return piece;
    if (piece.endsWith(':')) return h('span.key', {}, piece);
    return h(piece.startsWith('"') ? 'span.text' : 'span.literal', {}, piece);
  });
}

/**
 * JSON, coloured.
 * @param {unknown} value
 * @param {Record<string, string>} [names] What to show beside the values at some paths.
 */
export function jsonBlock(value, names) {
  const text = pretty(value);
  const paint = text.length > longestColoured ? (/** @type {string} */ plain) => [plain] : coloured;
  if (!names) return h('pre.code', { tabindex: 0 }, paint(text));
  const meanings = new Map(Object.entries(names));
  const paths = linePaths(value, '');
  return h(
    'pre.code',
    { tabindex: 0 },
    text
      .split('\n')
      .flatMap((line, i) => [
        ...paint(line),
        meanings.has(paths[i]) && h('span.meaning', {}, meanings.get(paths[i])),
        '\n',
      ]),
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
