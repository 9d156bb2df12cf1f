import { get, post, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { ask, deleteButton } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { heading, link } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { listing } from '../parts/listing.js';
import { toast } from '../parts/toast.js';
import { sqlConsole, tablePage } from './game-rows.js';

/** @typedef {{name: string, rows: number, columns: Record<string, string>}} Table */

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
        suggestName: (stem) => stem.replace(/[^\p{L}\p{N}]+/gu, '_'),
      },
      { name: 'name', label: 'Table', required: true, help: 'A table of that name is replaced.' },
      bar,
    ],
    'Import',
    async ({ name }, all) => {
      /** @type {{tables: Table[]}} */
      const { tables } = await post(['game-data', 'tables', name, 'import'], all('file')[0]);
      toast(tables.map(({ name, rows }) => `Imported ${name}: ${rows} ${rows === 1 ? 'row' : 'rows'}.`).join('\n'));
    },
  );
}

/** @type {import('../main.js').View} */
export async function gameDataView([name], signal) {
  if (name) return tablePage(name);
  const listed = listing({
    load: async () => /** @type {Table[]} */ ((await get(['game-data', 'tables'])).tables),
    columns: {
      Table: ({ name }) => link(['data', name], name),
      Rows: ({ rows }) => rows,
      Columns: ({ columns }) => h('span.muted', {}, Object.keys(columns).join(', ')),
    },
    actions: ({ name }, refresh) => [
      deleteButton(`the table ${name}`, () => remove(['game-data', 'tables', name]).then(refresh)),
    ],
    ifEmpty: 'There is no table.',
  });
  await listed.refresh();
  const bar = downloadBar();
  // The dialog shows a failure by itself.
  follow({ kinds: 'download' }, signal, { event: (event) => bar.show({ ...event, error: undefined }) });
  return h(
    'div',
    {},
    heading(
      'Game data',
      "What the game's ids mean. The tables items, spells, monsters and maps name the ids in messages.",
      button('Import', () => importFile(bar.element).then(listed.refresh), 'primary'),
    ),
    h('div.stack', {}, listed.element, sqlConsole()),
  );
}
