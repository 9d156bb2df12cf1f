import { h } from '../lib/dom.js';
import { isRawNumber, parseOr } from '../lib/json.js';
import { options } from './elements.js';

/**
 * An editor shows one value, and reads it back from its controls. It judges nothing: the server does.
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {(path: string, slots: Map<string, HTMLElement>) => unknown} read Gives undefined for no value. On its way it notes where each path's problems go.
 */

const numberType = /^(?:[us]?int|s?fixed)(?:32|64)$|^float$|^double$/;

/**
 * The editor of a scalar or an enum, or nothing when the type is neither or the value is not of its shape.
 * @param {string} type
 * @param {string[] | undefined} choices The enum's values.
 * @param {unknown} value
 * @param {string} label
 * @param {boolean} present Whether an empty control is a zero, rather than no value.
 * @returns {Editor | undefined}
 */
export function scalarEditor(type, choices, value, label, present) {
  const isAbsent = value === undefined;
  if (choices && (isAbsent || choices.includes(/** @type {string} */ (value))))
    return enumEditor(choices, value, label, present);
  if (type === 'bool' && (isAbsent || typeof value === 'boolean')) {
    const element = h('input', { type: 'checkbox', 'aria-label': label, checked: value === true });
    return { element, read: () => element.checked || (present ? false : undefined) };
  }
  // A text area would turn a carriage return into a line feed.
  if ((type === 'string' || type === 'bytes') && (isAbsent || (typeof value === 'string' && !value.includes('\r')))) {
    const element = h('textarea', { rows: 1, 'aria-label': label, placeholder: type === 'bytes' && 'base64' }, value);
    return { element, read: () => element.value || (present ? '' : undefined) };
  }
  if (
    numberType.test(type) &&
    (isAbsent || typeof value === 'string' || typeof value === 'number' || isRawNumber(value))
  ) {
    return numberEditor(type, isRawNumber(value) ? value.rawJSON : value, label, present);
  }
  return undefined;
}

/**
 * @param {string[]} choices
 * @param {unknown} value
 * @param {string} label
 * @param {boolean} present
 * @returns {Editor}
 */
function enumEditor(choices, value, label, present) {
  const element = h(
    'select',
    { 'aria-label': label },
    !present && h('option', { value: '' }, `${choices[0]} (default)`),
    options(choices, value),
  );
  return { element, read: () => element.value || undefined };
}

/**
 * The digits stay text, so that no 64-bit value passes through a JavaScript number.
 * @param {string} type
 * @param {string | number | undefined} value
 * @param {string} label
 * @param {boolean} present
 * @returns {Editor}
 */
function numberEditor(type, value, label, present) {
  const element = h('input.mono', { value, 'aria-label': label, placeholder: '0', autocomplete: 'off' });
  const read = () => {
    const text = element.value.trim() || (present ? '0' : undefined);
    return !type.endsWith('64') && Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
  };
  return { element, read };
}

/**
 * For what has no controls of its own: protobuf's well-known types, and values of the wrong shape.
 * @param {unknown} value
 * @param {string} label
 * @returns {Editor}
 */
export function jsonEditor(value, label) {
  const element = h(
    'textarea.mono',
    { rows: 1, 'aria-label': `${label}, as JSON`, placeholder: 'JSON' },
    JSON.stringify(value),
  );
  return { element, read: () => parseOr(element.value, element.value.trim() || undefined) };
}
