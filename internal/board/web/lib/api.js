import { parse } from './json.js';

/** @typedef {{location?: string, message: string}} Problem */

/** A request that the server refused, in its words. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, errors?: Problem[]}} answer
   */
  constructor(status, { detail = `The server answered ${status}.`, errors = [] }) {
    super(
      [detail, ...errors.map(({ location, message }) => (location ? `${location}: ${message}` : message))].join('\n'),
    );
    this.status = status;
    this.problems = errors.length > 0 ? errors : [{ message: detail }];
  }
}

/**
 * The URL of an operation, beside this page, so that a reverse proxy may serve both under a prefix.
 * @param {string[]} path
 * @param {Record<string, string | number | boolean | undefined>} [query]
 */
export function url(path, query = {}) {
  const result = new URL(`api/${path.map(encodeURIComponent).join('/')}`, location.origin + location.pathname);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== '') result.searchParams.set(name, String(value));
  }
  return result;
}

/**
 * @param {string} method
 * @param {URL} target
 * @param {unknown} [body] Text is sent as it is, as JSON, and so is a file.
 * @returns {Promise<any>}
 */
async function call(method, target, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(target, {
    method,
    headers: { 'Content-Type': isFile ? 'application/octet-stream' : 'application/json' },
    body: isFile || typeof body === 'string' ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error('Missive does not answer. Is it running?');
  });
  const text = await response.text();
  const answer = response.headers.get('Content-Type')?.includes('json') ? parse(text) : {};
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

/** @type {(...target: Parameters<typeof url>) => Promise<any>} */
export const get = (path, query) => call('GET', url(path, query));

/** @type {(path: string[], body?: unknown, query?: Parameters<typeof url>[1]) => Promise<any>} */
export const post = (path, body, query) => call('POST', url(path, query), body);

/** @type {(path: string[], body: unknown) => Promise<any>} */
export const put = (path, body) => call('PUT', url(path), body);

/** @type {(...target: Parameters<typeof url>) => Promise<any>} */
export const remove = (path, query) => call('DELETE', url(path, query));

/**
 * Reads every page of a list.
 * @param {string} list The list's name in the answer.
 * @param {string[]} path
 * @param {Parameters<typeof url>[1]} [query]
 * @returns {Promise<any[]>}
 */
export async function getAll(list, path, query = {}) {
  const entries = [];
  let cursor;
  do {
    const page = await get(path, { limit: 1000, ...query, cursor });
    entries.push(...page[list]);
    cursor = page.next;
  } while (cursor);
  return entries;
}

/**
 * The names in a list.
 * @param {string} list
 * @param {string} [route]
 * @returns {Promise<string[]>}
 */
export async function namesOf(list, route = list) {
  return (await getAll(list, [route])).map(({ name }) => name);
}
