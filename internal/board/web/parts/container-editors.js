import { fill, h } from '../lib/dom.js';

/** @import { Editor } from './value-editors.js' */

/**
 * Adds the place where a value's problems show.
 * @param {Editor} editor
 * @returns {Editor}
 */
export function withSlot(editor) {
  const slot = h('p.problem', { role: 'alert' });
  return {
    element: h('div.slotted', {}, editor.element, slot),
    read: (path, slots) => editor.read(path, slots.set(path, slot)),
  };
}

/**
 * A button that changes the form's shape.
 * @param {string} text
 * @param {string} label
 * @param {HTMLElement} owner
 * @param {() => void} change
 */
function shapeButton(text, label, owner, change) {
  const onclick = () => {
    change();
    owner.dispatchEvent(new Event('input', { bubbles: true }));
  };
  return h('button.small', { type: 'button', 'aria-label': label, onclick }, text);
}

/**
 * @param {HTMLElement} element
 */
function focusIn(element) {
  /** @type {HTMLElement | null} */ (element.querySelector('input, textarea, select, button'))?.focus();
}

/**
 * A value that can be unset, which differs from its zero.
 * @param {string} name
 * @param {unknown} value
 * @param {(value: unknown) => Editor} make
 * @returns {Editor}
 */
export function optionalEditor(name, value, make) {
  const element = h('div.item');
  let editor = value === undefined ? undefined : make(value);
  const toggle = () => {
    editor = editor ? undefined : make(undefined);
    draw();
    focusIn(element);
  };
  const draw = () =>
    fill(
      element,
      editor?.element,
      editor
        ? shapeButton('×', `Unset ${name}`, element, toggle)
        : shapeButton('+ Set', `Set ${name}`, element, toggle),
    );
  draw();
  return { element, read: (path, slots) => editor?.read(path, slots) };
}

/**
 * Like an editor, but it names its own step of the path.
 * @typedef {{element: HTMLElement, read: (path: string, slots: Map<string, HTMLElement>, index: number) => unknown}} Member
 */

/**
 * @param {Editor} editor
 * @returns {Member}
 */
export function itemEditor(editor) {
  const { element, read } = withSlot(editor);
  return { element, read: (path, slots, index) => read(`${path}[${index}]`, slots) ?? null };
}

/**
 * @param {string} name
 * @param {[string, unknown]} pair
 * @param {(value: unknown, label: string) => Editor} make
 * @returns {Member}
 */
export function pairEditor(name, [key, value], make) {
  const keyInput = h('input.mono', { value: key, 'aria-label': `${name} key`, placeholder: 'key' });
  const { element, read } = withSlot(make(value, `${name} value`));
  return {
    element: h('div.pair', {}, keyInput, element),
    read: (path, slots) => [keyInput.value, read(`${path}[${JSON.stringify(keyInput.value)}]`, slots) ?? null],
  };
}

/**
 * A list or a map.
 * @template T
 * @param {string} name
 * @param {T[]} initial
 * @param {T} blank
 * @param {(value: T) => Member} make
 * @param {(read: unknown[]) => unknown} join
 * @returns {Editor}
 */
export function collection(name, initial, blank, make, join) {
  /** @type {Set<Member>} */
  const members = new Set();
  const element = h('div.collection');
  const adder = shapeButton('+ Add', `Add to ${name}`, element, () => focusIn(append(blank)));
  /** @param {T} value */
  const append = (value) => {
    const member = make(value);
    const row = h(
      'div.item',
      {},
      member.element,
      shapeButton('×', `Remove from ${name}`, element, () => {
        members.delete(member);
        row.remove();
        adder.focus();
      }),
    );
    members.add(member);
    adder.before(row);
    return row;
  };
  element.append(adder);
  initial.forEach(append);
  return {
    element,
    read: (path, slots) =>
      members.size > 0 ? join([...members].map((member, i) => member.read(path, slots, i))) : undefined,
  };
}
