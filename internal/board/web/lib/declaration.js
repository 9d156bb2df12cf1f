/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} type Of one value.
 * @property {string} [label] repeated, optional or required.
 * @property {string} [oneof]
 * @property {string} [key] The type of a map's keys.
 * @property {string} [about]
 */

const syntax =
  /^(?:(?<label>repeated|optional|required) |oneof (?<oneof>\w+) )?(?:map<(?<key>\w+), )?(?<type>[\w.]+)>?(?: \/\/ (?<about>.*))?$/s;

/**
 * Reads the catalogue's declarations, such as "repeated int32 // The cells."
 * @param {Record<string, string>} declarations
 * @returns {Field[]}
 */
export function fieldsOf(declarations) {
  return Object.entries(declarations).map(([name, text]) => ({ name, type: text, ...syntax.exec(text)?.groups }));
}
