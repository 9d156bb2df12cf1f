import { failure, fill, h } from '../lib/dom.js';

/**
 * @typedef {object} Question
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {string} [help]
 * @property {'text' | 'password' | 'number' | 'file'} [type]
 * @property {string[]} [choices] "" stands for none.
 * @property {boolean} [required]
 */

/**
 * Asks some questions, and stays open with the error for as long as submit fails.
 * @param {string} title
 * @param {(Question | Node)[]} questions A node is shown as it is.
 * @param {string} verb
 * @param {(answers: Record<string, string>, files: Record<string, File>) => unknown} submit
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
        const answers = /** @type {any} */ (Object.fromEntries(new FormData(form)));
        try {
          await submit(answers, answers);
          dialog.close();
        } catch (error) {
          fill(problem, failure(error));
        }
        form.ariaBusy = null;
      },
    },
    h('h2', {}, title),
    questions.map((question) =>
      question instanceof Node
        ? question
        : h(
            'label.stacked',
            {},
            question.label,
            control(question),
            question.help && h('small.muted', {}, question.help),
          ),
    ),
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
function control({ name, value, type, choices, required }) {
  if (!choices)
    return h('input', { name, value, type, required, autocomplete: type === 'password' ? 'new-password' : 'off' });
  return h(
    'select',
    { name, required },
    choices.map((choice) => h('option', { value: choice, selected: choice === value }, choice || 'None')),
  );
}

/**
 * @param {string} what
 * @param {() => unknown} action
 */
export function confirmDelete(what, action) {
  return ask(`Delete ${what}?`, [], 'Delete', action);
}

/**
 * Leaves out the answers that are empty.
 * @param {Record<string, string>} answers
 */
export function given(answers) {
  return Object.fromEntries(Object.entries(answers).filter(([, value]) => value !== ''));
}
