import { getAll, post, put, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from './button.js';
import { ask, deleteButton, nameQuestion } from './dialog.js';
import { heading } from './elements.js';
import { listing } from './listing.js';

/** @import { Child } from '../lib/dom.js' */

/**
 * @template Item
 * @typedef {object} RecordKind
 * @property {string} list The list's name in the answer.
 * @property {string} [route] By default, that name.
 * @property {string} title
 * @property {string} one What one is called.
 * @property {string} about
 * @property {Record<string, (item: Item) => Child | Child[]>} columns
 * @property {(item?: Item) => Promise<(import('./dialog.js').Question | Node)[]>} questions
 * @property {(answers: Record<string, string>, all: (name: string) => string[]) => object} body
 */

/**
 * A page that lists, adds, changes and deletes records that go by a name.
 * @template {{name: string}} Item
 * @param {RecordKind<Item>} kind
 */
export async function recordsPage({ list, route = list, title, one, about, columns, questions, body }) {
  const add = async () =>
    ask(`New ${one}`, [nameQuestion, ...(await questions())], 'Add', (...answers) =>
      post([route], body(...answers)).then(listed.refresh),
    );
  /** @param {Item} item */
  const change = async (item) =>
    ask(`Change ${item.name}`, await questions(item), 'Save', (...answers) =>
      put([route, item.name], body(...answers)),
    );
  const listed = listing({
    load: () => /** @type {Promise<Item[]>} */ (getAll(list, [route])),
    columns: { Name: ({ name }) => h('strong', {}, name), ...columns },
    actions: (item, refresh) => [
      button('Change', () => change(item).then(refresh)),
      deleteButton(`the ${one} ${item.name}`, () => remove([route, item.name]).then(refresh)),
    ],
    ifEmpty: `There is no ${one} yet.`,
  });
  await listed.refresh();
  return h('div', {}, heading(title, about, button(`New ${one}`, add, 'primary')), listed.element);
}
