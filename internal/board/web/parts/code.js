import { h } from '../lib/dom.js';
import { isObject, pretty } from '../lib/json.js';
import { button } from './button.js';
import { toast } from './toast.js';

const token = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;
// Laying out more than this would freeze the page.
const longestShown = 30_000;

/**
 * The path of each line's value, in a value's pretty text.
 * @param {unknown} value
 * @param {string} path
 * @returns {Generator<string, void>}
 */
function* linePaths(value, path) {
  const members = Array.isArray(value) ? value : Object.entries(isObject(value) ? value : {});
  if (members.length === 0) return yield path;
  yield '';
  for (const [i, member] of members.entries()) {
    const [key, item] = Array.isArray(value) ? [i, member] : member;
    yield* linePaths(item, /^-?\d+$/.test(key) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  }
  yield '';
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
 * Text of any length. Of a long one the start is shown, and the whole can be downloaded.
 * @param {string} text
 * @param {(shown: string) => import('../lib/dom.js').Child[]} [paint]
 */
export function textBlock(text, paint = (shown) => [shown]) {
  const block = h('pre.code', { tabindex: 0 }, paint(text.slice(0, longestShown)));
  if (text.length <= longestShown) return block;
  const download = () => {
    const href = URL.createObjectURL(new Blob([text]));
    h('a', { href, download: 'message.txt' }).click();
    URL.revokeObjectURL(href);
  };
  const note = h('span.muted', {}, `This is the start of ${text.length.toLocaleString('en')} characters.`);
  return h('div.stack', {}, block, h('div.row', {}, note, button('Download all', download)));
}

/**
 * JSON, coloured.
 * @param {unknown} value
 * @param {Record<string, string>} [names] What to show beside the values at some paths.
 */
export function jsonBlock(value, names = {}) {
  const meanings = new Map(Object.entries(names));
  const paths = linePaths(value, '');
  return textBlock(pretty(value), (shown) =>
    shown.split('\n').flatMap((line) => {
      const meaning = meanings.get(paths.next().value ?? '');
      return [...coloured(line), meaning && h('span.meaning', {}, meaning), '\n'];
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
