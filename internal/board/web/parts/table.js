import { arrange, h } from '../lib/dom.js';
import { empty } from './elements.js';

/** @import { Child } from '../lib/dom.js' */

/** @typedef {(Child | Child[])[]} Cells */

const rowsAtOnce = 200;

/**
 * A table that draws a long list a part at a time. An item that it has shown before keeps its row.
 * @template {object} Item
 * @param {string[]} titles
 * @param {(item: Item) => Cells} cellsOf
 */
export function changingTable(titles, cellsOf) {
  /** @type {WeakMap<Item, HTMLElement>} */
  const rows = new WeakMap();
  /** @param {Item} item */
  const rowOf = (item) => {
    const row =
      rows.get(item) ??
      h(
        'tr',
        {},
        cellsOf(item).map((cell, i) => h('td', { 'data-title': titles[i] }, cell)),
      );
    rows.set(item, row);
    return row;
  };
  const head = h(
    'tr',
    {},
    titles.map((title) => h('th', { scope: 'col' }, title)),
  );
  const body = h('tbody');
  const card = h('div.card.scrolls', {}, h('table', {}, h('thead', {}, head), body));
  const nothing = empty();
  const more = h('button');
  const element = h('div.stack');

  let mostShown = rowsAtOnce;
  /** @type {(items: Item[], ifEmpty: string) => HTMLElement} */
  const show = (items, ifEmpty) => {
    arrange(body, items.slice(0, mostShown).map(rowOf));
    nothing.textContent = ifEmpty;
    more.textContent = `Show more (${items.length - mostShown} left)`;
    more.onclick = () => {
      mostShown += rowsAtOnce;
      show(items, ifEmpty);
    };
    arrange(element, items.length === 0 ? [nothing] : items.length > mostShown ? [card, more] : [card]);
    return element;
  };
  return { element, show };
}

/**
 * @param {string[]} titles
 * @param {Cells[]} rows
 * @param {string} ifEmpty
 */
export function table(titles, rows, ifEmpty) {
  return changingTable(titles, (/** @type {Cells} */ cells) => cells).show(rows, ifEmpty);
}
