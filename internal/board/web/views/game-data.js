import { get, post, remove } from '../lib/api.js';
import { failure, fill, h, heading, link, table } from '../lib/dom.js';
import { coalesce, follow, refreshing } from '../lib/live.js';
import { ask, confirmDelete } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { button } from '../parts/toast.js';

/** @typedef {{columns: string[], rows: unknown[][], note?: string, next?: string}} Rows */
/** @typedef {{name: string, rows: number, columns: Record<string, string>}} Table */

const mostShown = 500;

/** @param {Rows} result */
function rowsTable({ columns, rows, note }) {
  const cells = rows.slice(0, mostShown).map((row) =>
    row.map((value) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return value !== null && h('span', { title: text }, text);
    }),
  );
  const cut = rows.length > mostShown ? `These are the first ${mostShown} rows. Use LIMIT and OFFSET.` : note;
  return h('div.stack.rows', {}, table(columns, cells, 'No row fits.'), cut && h('p.muted', {}, cut));
}

/** @param {Node} bar */
function importFile(bar) {
  return ask(
    'Import game data',
    [
      {
        name: 'file',
        label: 'File',
        type: 'file',
        required: true,
        help: 'A raw export, a language file, a JSON list of records, CSV or a SQLite file.',
      },
      { name: 'name', label: 'Table', help: "By default, the file's name. A table of that name is replaced." },
      bar,
    ],
    'Import',
    ({ name }, { file }) => {
      const its = name || file.name.replace(/\.[^.]*$/, '').replace(/[^\p{L}\p{N}]+/gu, '_');
      return post(['game-data', 'tables', its, 'import'], file);
    },
  );
}

function sqlConsole() {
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

/** @param {string} name */
async function tablePage(name) {
  const search = h('input', { type: 'search', 'aria-label': 'Search by name or id', placeholder: 'A name or an id' });
  const result = h('div.stack');
  /** @type {(cursor?: string) => Promise<void>} */
  const show = async (cursor) => {
    try {
      const page = await get(['game-data', 'tables', name], { search: search.value, limit: 50, cursor });
      fill(
        result,
        rowsTable(page),
        page.next &&
          h(
            'div',
            {},
            button('Next', () => show(page.next)),
          ),
      );
    } catch (error) {
      fill(result, failure(error));
    }
  };
  search.addEventListener(
    'input',
    coalesce(() => show()),
  );
  await show();
  return h('div.stack', {}, heading(name, link(['data'], 'All tables')), search, result);
}

/** @type {import('../main.js').View} */
export async function gameDataView([name], signal) {
  if (name) return tablePage(name);
  const list = h('div');
  /** @param {Table} table */
  const row = ({ name, rows, columns }) => [
    h('strong', {}, link(['data', name], name)),
    rows,
    h('span.muted', {}, Object.keys(columns).join(', ')),
    h(
      'div.row.end',
      {},
      button('Delete', () => confirmDelete(name, () => remove(['game-data', 'tables', name]).then(refresh)), 'danger'),
    ),
  ];
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(
    list,
    () => get(['game-data', 'tables']),
    ({ tables }) => table(['Table', 'Rows', 'Columns', ''], tables.map(row), 'There is no table.'),
  );
  const bar = downloadBar();
  follow({ kinds: 'download' }, signal, { event: (event) => bar.show({ ...event, error: undefined }) });
  return h(
    'div',
    {},
    heading(
      'Game data',
      "What the game's ids mean. The tables items, spells, monsters and maps name the ids in messages.",
      button('Import', () => importFile(bar.element).then(refresh), 'primary'),
    ),
    h('div.stack', {}, list, sqlConsole()),
  );
}
