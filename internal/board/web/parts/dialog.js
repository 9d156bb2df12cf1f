import { fill, h } from '../lib/dom.js';
import { button } from './button.js';
import { failure, options } from './elements.js';

/**
 * @typedef {object} Question
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {string} [help]
 * @property {'password' | 'number' | 'file' | 'checkbox'} [type]
 * @property {string[]} [choices] "" stands for none.
 * @property {boolean} [required]
 * @property {(stem: string) => string} [suggestName] For a file: fills in the question "name" from the file's name.
 */

/** @type {Question} */
export const nameQuestion = { name: 'name', label: 'Name', required: true };

/**
 * Asks some questions, and stays open with the error for as long as submit fails.
 * @param {string} title
 * @param {(Question | Node)[]} questions A node is shown as it is.
 * @param {string} verb
 * @param {(answers: Record<string, string>, all: (name: string) => any[]) => unknown} submit
 *   With all, it reads files, and controls that share a name.
 * @returns {Promise<void>} Settles when the dialog has closed.
 */
export function ask(title, questions, verb, submit) {
  const problem = h('div');
  /** @type {HTMLFormElement} */
  const form = h(
    'form.stack',
    {
      onsubmit: async (/** @type {Event} */ event) => {
        event.preventDefault();
        if (form.ariaBusy) return;
        form.ariaBusy = 'true';
        const data = new FormData(form);
        try {
          await submit(/** @type {Record<string, string>} */ (Object.fromEntries(data)), (name) => data.getAll(name));
          dialog.close();
        } catch (error) {
          fill(problem, failure(error));
        }
        form.ariaBusy = null;
      },
    },
    h('h2', {}, title),
    questions.map((question) => (question instanceof Node ? question : labelled(question))),
    problem,
    h(
      'div.row.end',
      {},
      h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
      h('button.primary', {}, verb),
    ),
  );
  const dialog = h('dialog', { 'aria-label': title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.remove())));
}

/** @param {Question} question */
function labelled({ name, label, value, help, type, choices, required, suggestName }) {
  const control = choices
    ? h('select', { name, required }, options(choices, value))
    : h('input', { name, value, type, required, autocomplete: type === 'password' ? 'new-password' : 'off' });
  if (suggestName)
    control.onchange = ({ target }) => {
      const { files, form } = /** @type {HTMLInputElement} */ (target);
      // The attribute is only the default, so a name that the user has typed stays.
      form
        ?.querySelector('[name=name]')
        ?.setAttribute('value', suggestName(files?.[0]?.name.replace(/\.[^.]*$/, '') ?? ''));
    };
  if (type === 'checkbox') return h('label.row', {}, control, label);
  return h('label.stacked', {}, label, control, help && h('small.muted', {}, help));
}

/**
 * @param {string} what
 * @param {() => unknown} action
 */
export function confirmDelete(what, action) {
  return ask(`Delete ${what}?`, [], 'Delete', action);
}

/** @type {(...question: Parameters<typeof confirmDelete>) => HTMLElement} */
export const deleteButton = (what, action) => button('Delete', () => confirmDelete(what, action), 'danger');

/**
 * Leaves out the answers that are empty.
 * @param {Record<string, string>} answers
 */
export function given(answers) {
  return Object.fromEntries(Object.entries(answers).filter(([, value]) => value !== ''));
}
