import { getAll, post, put, remove } from '../lib/api.js';
import { h, heading, table } from '../lib/dom.js';
import { refreshing } from '../lib/live.js';
import { ask, confirmDelete } from './dialog.js';
import { button } from './toast.js';

/**
 * @template Item
 * @typedef {object} RecordKind
 * @property {string} list The name of the list, and its route.
 * @property {string} title
 * @property {string} one What one is called.
 * @property {string} about
 * @property {Record<string, (item: Item) => import('../lib/dom.js').Child>} columns
 * @property {(item?: Item) => Promise<import('./dialog.js').Question[]>} questions
 * @property {(answers: Record<string, string>) => object} body
 */

/**
 * A page that lists, adds, changes and deletes records that go by a name.
 * @template {{name: string}} Item
 * @param {RecordKind<Item>} kind
 */
export async function recordsPage({ list, title, one, about, columns, questions, body }) {
  const content = h('div');
  const add = async () =>
    ask(`New ${one}`, [{ name: 'name', label: 'Name', required: true }, ...(await questions())], 'Add', (answers) =>
      post([list], body(answers)).then(refresh),
    );
  /** @param {Item} item */
  const change = async (item) =>
    ask(`Change ${item.name}`, await questions(item), 'Save', (answers) =>
      put([list, item.name], body(answers)).then(refresh),
    );
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(
    content,
    () => getAll(list, [list]),
    (items) =>
      table(
        ['Name', ...Object.keys(columns), ''],
        items.map((item) => [
          h('strong', {}, item.name),
          ...Object.values(columns).map((show) => show(item)),
          h(
            'div.row.end',
            {},
            button('Change', () => change(item)),
            button(
              'Delete',
              () => confirmDelete(`the ${one} ${item.name}`, () => remove([list, item.name]).then(refresh)),
              'danger',
            ),
          ),
        ]),
        `There is no ${one} yet.`,
      ),
  );
  return h('div', {}, heading(title, about, button(`New ${one}`, add, 'primary')), content);
}
