import { get, post } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { failure, heading, link, searchBox } from '../parts/elements.js';
import { changingTable } from '../parts/table.js';

/** @param {{columns: string[], rows: unknown[][], note?: string}} result */
function rowsTable({ columns, rows, note }) {
  /** @param {unknown[]} row */
  const cellsOf = (row) =>
    row.map((value) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return value !== null && h('span', { title: text }, text);
    });
  return h('div.stack.rows', {}, changingTable(columns, cellsOf).show(rows, 'No row fits.'), h('p.muted', {}, note));
}

export function sqlConsole() {
  const sql = h(
    'textarea.mono',
    { 'aria-label': 'SQL', rows: 3, spellcheck: 'false' },
    'SELECT * FROM spells LIMIT 20',
  );
  const result = h('div');
  const run = async () => fill(result, await post(['game-data', 'query'], { sql: sql.value }).then(rowsTable, failure));
  sql.addEventListener('keydown', (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && run());
  return [h('h2', {}, 'SQL'), sql, h('div', {}, button('Run', run, 'primary')), result];
}

/**
 * One table, a page at a time.
 * @param {string} name
 */
export async function tablePage(name) {
  const result = h('div.stack');
  /** @type {(cursors: string[]) => Promise<void>} Those that led to the page. */
  const show = async (cursors) => {
    try {
      const page = await get(['game-data', 'tables', name], {
        search: search.value,
        limit: 50,
        cursor: cursors.at(-1),
      });
      const previous = cursors.length > 0 && button('Previous', () => show(cursors.slice(0, -1)));
      const next = page.next && button('Next', () => show([...cursors, page.next]));
      fill(result, rowsTable(page), h('div.row', {}, previous, next));
    } catch (error) {
      fill(result, failure(error));
    }
  };
  const search = searchBox(
    'Search by name or id',
    coalesce(() => show([])),
  );
  await show([]);
  return h('div.stack', {}, heading(name, link(['data'], 'All tables')), search, result);
}
