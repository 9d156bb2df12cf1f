/**
 * JSON with its numbers kept exact. A number that JavaScript would change stays as its text.
 * @typedef {{rawJSON: string}} RawNumber
 */

const raw = /** @type {{rawJSON?: (text: string) => RawNumber, isRawJSON?: (value: unknown) => boolean}} */ (
  /** @type {unknown} */ (JSON)
);

/**
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  // A reviver makes parsing many times slower, and most texts have no such number.
  const plain = JSON.parse(text);
  if (JSON.stringify(plain) === text.trim()) return plain;
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_, value, context) =>
    typeof value === 'number' && context && raw.rawJSON && String(value) !== context.source
      ? raw.rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * @param {string} text
 * @param {unknown} otherwise What to give for text that is not JSON.
 */
export function parseOr(text, otherwise) {
  try {
    return parse(text);
  } catch {
    return otherwise;
  }
}

/**
 * @param {unknown} value
 * @returns {value is RawNumber}
 */
export function isRawNumber(value) {
  return raw.isRawJSON?.(value) ?? false;
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isRawNumber(value);
}

/** @param {unknown} value */
export function pretty(value) {
  return JSON.stringify(value, null, 2);
}
