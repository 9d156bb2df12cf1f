import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { failure, searchBox } from './elements.js';
import { changingTable } from './table.js';

/** @import { Child } from '../lib/dom.js' */

const mostWithoutFilter = 10;
const refreshPauseMillis = 250;

/**
 * A list from the server, as a table with a filter. A refresh draws only the rows that changed.
 * @template {object} Item
 * @param {object} list
 * @param {() => Promise<Item[]>} list.load
 * @param {Record<string, (item: Item) => Child | Child[]>} list.columns By their titles.
 * @param {(item: Item, refresh: () => Promise<void>) => Child[]} list.actions
 * @param {string} list.ifEmpty
 */
export function listing({ load, columns, actions, ifEmpty }) {
  /** @type {Map<string, Item>} By their JSON. */
  let items = new Map();
  const rows = changingTable([...Object.keys(columns), ''], (/** @type {Item} */ item) => [
    ...Object.values(columns).map((cellOf) => cellOf(item)),
    h('div.row.end', {}, actions(item, refresh)),
  ]);
  const draw = () => {
    const words = filter.value.toLowerCase().split(' ');
    /** @param {Item} item */
    const matches = (item) => {
      const text = Object.values(item)
        .filter((value) => typeof value === 'string')
        .join(' ')
        .toLowerCase();
      return words.every((word) => text.includes(word));
    };
    filter.hidden = items.size <= mostWithoutFilter && filter.value === '';
    rows.show([...items.values()].filter(matches), items.size > 0 ? 'Nothing has these words.' : ifEmpty);
  };
  /** @type {HTMLInputElement} */
  const filter = Object.assign(searchBox('Filter', draw), { hidden: true });
  const problem = h('div');
  /** @type {() => Promise<void>} */
  const refresh = coalesce(async () => {
    try {
      const loaded = Map.groupBy(await load(), (item) => JSON.stringify(item));
      items = new Map([...loaded].map(([json, [item]]) => [json, items.get(json) ?? item]));
      fill(problem);
      draw();
    } catch (error) {
      fill(problem, failure(error));
    }
  }, refreshPauseMillis);
  return { element: h('div.stack', {}, problem, filter, rows.element), refresh };
}
