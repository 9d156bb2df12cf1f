/**
 * What the API answers with, where several views share it.
 *
 * @typedef {object} Entry A message of the catalogue.
 * @property {string} name
 * @property {string} kind
 * @property {Record<string, string>} fields
 * @property {string} [fullName]
 * @property {string} [wireName]
 * @property {string} [about]
 * @property {boolean} [login]
 * @property {string} [note]
 * @property {{sent: number, replies: Record<string, number>}} [seen]
 * @property {boolean} [denied]
 * @property {unknown} [rule]
 * @property {string[]} [replies]
 * @property {string[]} [usedBy]
 * @property {Record<string, Record<string, string>>} [types]
 * @property {Record<string, string[]>} [enums]
 * @property {Record<string, unknown>} [example]
 *
 * @typedef {{name: string, fields: Record<string, unknown>}} Draft
 * @typedef {Draft & {kind: string, uid?: number, payloadHex?: string, raw?: object, names?: Record<string, string>, error?: string}} Decoded
 *
 * @typedef {object} Bot
 * @property {string} name
 * @property {string} state
 * @property {string} [address]
 * @property {string} [account]
 * @property {string} [proxy]
 * @property {string} [character]
 * @property {string} [map]
 * @property {number} [cell]
 * @property {{id: string, name?: string, monster?: number, cell: number}[]} [actors]
 * @property {number[]} [obstacles]
 * @property {string} [lastError]
 * @property {string} [profile]
 * @property {string} [playing]
 *
 * @typedef {object} LogEvent
 * @property {string} kind
 * @property {string} time
 * @property {string} [bot]
 * @property {string} [direction]
 * @property {Decoded} [message]
 * @property {{name: string, bytes: number, total?: number, done?: boolean}} [download]
 * @property {{package: string, step: string, output?: string}} [play]
 * @property {string} [error]
 */
export {};
