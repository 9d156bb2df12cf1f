import { post, Refusal } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { isObject, parse, parseOr, pretty } from '../lib/json.js';
import { copyable } from './code.js';
import { empty } from './elements.js';
import { fieldsForm } from './fields-form.js';
import { tabs } from './tabs.js';

/**
 * @import { Problem } from '../lib/api.js'
 * @import { Entry } from '../lib/types.js'
 */

/**
 * Edits one message's fields, as a form and as JSON, and has the server check each change.
 * The JSON text is what is sent, just as it stands.
 * @param {Entry} entry
 * @param {Record<string, unknown>} initial
 * @param {(fields: Record<string, unknown>) => Node[]} exports Other ways to send valid fields.
 */
export function messageEditor(entry, initial, exports) {
  const formPanel = h('div', { oninput: () => fromForm() });
  const text = h('textarea.mono.json', {
    'aria-label': 'Fields as JSON',
    spellcheck: 'false',
    oninput: () => fromText(),
  });
  const bytesPanel = h('div.stack');
  const exportPanel = h('div.stack');
  const status = h('div.status', { role: 'status' });
  const views = tabs(
    'Views of the message',
    { Form: formPanel, JSON: h('div', {}, text), Bytes: bytesPanel, Copy: exportPanel },
    (title) => title === 'Form' && catchUpForm(),
  );

  let form = fieldsForm(entry, {});
  /** @type {Map<string, HTMLElement>} */
  let slots = new Map();
  /** @type {{understood?: unknown} | undefined} Set while the form is behind the JSON: a large one is slow to draw. */
  let typed;

  /** @param {unknown} values */
  const drawForm = (values) => {
    if (isObject(values)) fill(formPanel, (form = fieldsForm(entry, values)).element);
    else fill(formPanel, empty('The form comes back once the JSON is a whole object.'));
    form.read('', (slots = new Map()));
  };
  const fromForm = () => {
    typed = undefined;
    text.value = pretty(form.read('', (slots = new Map())));
    return check();
  };
  const fromText = () => {
    typed = {};
    return check();
  };
  const catchUpForm = () => {
    if (!typed) return;
    drawForm(typed.understood ?? parseOr(text.value, undefined));
    typed = undefined;
    void check();
  };

  /**
   * The request's body. The fields come first, so that the lines that the server names are the editor's.
   * @param {object} [more]
   */
  const body = (more) =>
    `{"fields":${text.value.trim() ? text.value : '{}'}\n,${JSON.stringify({ name: entry.name, ...more }).slice(1)}`;

  /** @param {Problem[]} problems */
  const showProblems = (problems) => {
    for (const slot of slots.values()) slot.textContent = '';
    for (const { location = '', message } of problems)
      slots.get(location.replace('body.fields.', ''))?.append(`${message}\n`);
    status.dataset.valid = String(problems.length === 0);
    fill(
      status,
      problems.length === 0
        ? 'Valid'
        : problems.map(({ location = '', message }) =>
            h(
              'p',
              { 'data-beside-field': slots.has(location.replace('body.fields.', '')) },
              h('code', {}, location.replace(/^body\.?(fields\.?)?/, '')),
              ' ',
              message,
            ),
          ),
    );
  };

  const check = coalesce(async () => {
    const checked = body();
    const answer = await post(['game', 'validate'], checked).catch((/** @type {Error} */ error) => error);
    if (checked !== body()) return;
    if (answer instanceof Error) {
      showProblems(answer instanceof Refusal ? answer.problems : [{ message: answer.message }]);
      for (const panel of [bytesPanel, exportPanel]) fill(panel, empty('This shows once the message is valid.'));
      return;
    }
    // The form knows only the plain spellings, and the server has just given them.
    if (typed) typed.understood = answer.fields;
    showProblems([]);
    fill(bytesPanel, hexBlock('Payload', answer.payloadHex), answer.frameHex && hexBlock('Frame', answer.frameHex));
    fill(exportPanel, exports(parse(checked).fields));
  }, 60);

  /** @param {Record<string, unknown>} values */
  const load = (values) => {
    drawForm(values);
    return fromForm();
  };
  void load(initial);
  return { element: h('div.stack.editor', {}, views.element, status), body, load };
}

/**
 * @param {string} title
 * @param {string} hex
 */
function hexBlock(title, hex) {
  return copyable(`${title}, ${hex.length / 2} bytes`, hex.replace(/..(?!$)/g, '$& '));
}
