import { fieldsOf } from '../lib/declaration.js';
import { fill, h } from '../lib/dom.js';
import { isObject } from '../lib/json.js';
import { collection, itemEditor, optionalEditor, pairEditor, withSlot } from './container-editors.js';
import { options } from './elements.js';
import { jsonEditor, scalarEditor } from './value-editors.js';

/**
 * @import { Field } from '../lib/declaration.js'
 * @import { Entry } from '../lib/types.js'
 * @import { Editor } from './value-editors.js'
 */

/**
 * A form for a message's fields, made from its catalogue entry. Every change fires "input".
 * @param {Entry} entry
 * @param {Record<string, unknown>} values
 * @returns {Editor}
 */
export function fieldsForm(entry, values) {
  return objectEditor(entry, entry.fields, values);
}

/**
 * @param {Entry} entry
 * @param {string} type
 */
function declarationsOf(entry, type) {
  if (type === entry.name) return entry.fields;
  return entry.types && Object.hasOwn(entry.types, type) ? entry.types[type] : undefined;
}

/**
 * @param {Entry} entry
 * @param {Record<string, string>} declarations
 * @param {Record<string, unknown>} given
 * @returns {Editor}
 */
function objectEditor(entry, declarations, given) {
  const values = new Map(Object.entries(given).filter(([, value]) => value !== null));
  const fields = fieldsOf(declarations);
  /** @type {{element: HTMLElement, read: (path: string, slots: Map<string, HTMLElement>) => [string, unknown]}[]} */
  const rows = [];
  for (const field of fields) {
    const group = fields.filter(({ oneof }) => oneof && oneof === field.oneof);
    if (group.length > 0 && group[0] !== field) continue;
    const shown = group.length > 0 ? group.find(({ name }) => values.has(name)) : field;
    const value = shown && values.get(shown.name);
    rows.push(
      group.length > 0 ? oneofRow(entry, group, shown, value) : fieldRow(field, fieldEditor(entry, field, value)),
    );
    if (shown) values.delete(shown.name);
  }
  // What the form has no place for stays in sight, for the server to name.
  for (const [name, value] of values) rows.push(fieldRow({ name, type: 'as given' }, jsonEditor(value, name)));
  return {
    element: h(
      'div.fields',
      {},
      rows.length > 0 ? rows.map((row) => row.element) : h('p.muted', {}, 'It has no fields.'),
    ),
    read: (path, slots) =>
      Object.fromEntries(
        rows.map((row) => row.read(path && `${path}.`, slots)).filter(([, value]) => value !== undefined),
      ),
  };
}

/**
 * @param {Field} field
 * @param {Editor} editor
 */
function fieldRow({ name, type, label, key, about }, editor) {
  const slotted = withSlot(editor);
  const caption = h(
    'div.caption',
    {},
    h('span.mono', {}, name),
    h('small.muted', {}, key ? `map<${key}, ${type}>` : [label, type].join(' ')),
  );
  return {
    element: h(
      'div.field',
      { 'data-field': name },
      caption,
      h('div', {}, slotted.element, about && h('small.muted', {}, about)),
    ),
    /** @type {(prefix: string, slots: Map<string, HTMLElement>) => [string, unknown]} */
    read: (prefix, slots) => [name, slotted.read(prefix + name, slots)],
  };
}

/**
 * @param {Entry} entry
 * @param {Field[]} members
 * @param {Field | undefined} chosen
 * @param {unknown} value
 * @returns {ReturnType<typeof fieldRow>}
 */
function oneofRow(entry, members, chosen, value) {
  const group = members[0].oneof ?? '';
  /** @type {(member: Field | undefined, value?: unknown) => ReturnType<typeof fieldRow> | undefined} */
  const rowOf = (member, value) =>
    member && fieldRow(member, valueEditor(entry, member.type, value, member.name, true));
  let row = rowOf(chosen, value);
  const place = h('div.fields', {}, row?.element);
  const select = h(
    'select',
    {
      'aria-label': group,
      oninput: () => {
        row = rowOf(members.find(({ name }) => name === select.value));
        fill(place, row?.element);
      },
    },
    options(['', ...members.map(({ name }) => name)], chosen?.name),
  );
  const caption = h('div.caption', {}, h('span.mono', {}, group), h('small.muted', {}, 'one of'));
  return {
    element: h('div.fields', {}, h('div.field', {}, caption, h('div', {}, select)), place),
    read: (prefix, slots) => row?.read(prefix, slots) ?? ['', undefined],
  };
}

/**
 * @param {Entry} entry
 * @param {Field} field
 * @param {unknown} value
 * @returns {Editor}
 */
function fieldEditor(entry, { name, type, label, key }, value) {
  /** @type {(value: unknown, label?: string) => Editor} */
  const one = (value, label = name) => valueEditor(entry, type, value, label, true);
  if (key && (value === undefined || isObject(value))) {
    const pairs = Object.entries(value ?? {});
    return collection(
      name,
      pairs,
      ['', undefined],
      (pair) => pairEditor(name, pair, one),
      (read) => Object.fromEntries(/** @type {[string, unknown][]} */ (read)),
    );
  }
  if (label === 'repeated' && (value === undefined || Array.isArray(value))) {
    return collection(
      name,
      value ?? [],
      undefined,
      (item) => itemEditor(one(item, `${name} item`)),
      (read) => read,
    );
  }
  if (key || label === 'repeated') return jsonEditor(value, name);
  // A message is opened on demand, which is also what ends a recursive type.
  if (label === 'optional' || declarationsOf(entry, type)) return optionalEditor(name, value, one);
  return valueEditor(entry, type, value, name, label === 'required');
}

/**
 * @param {Entry} entry
 * @param {string} type
 * @param {unknown} value
 * @param {string} label
 * @param {boolean} present
 * @returns {Editor}
 */
function valueEditor(entry, type, value, label, present) {
  const declarations = declarationsOf(entry, type);
  if (declarations && (value === undefined || isObject(value))) {
    const editor = objectEditor(entry, declarations, value ?? {});
    return { ...editor, element: h('fieldset', { 'aria-label': label }, editor.element) };
  }
  return scalarEditor(type, entry.enums?.[type], value, label, present) ?? jsonEditor(value, label);
}
