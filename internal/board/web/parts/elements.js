import { h } from '../lib/dom.js';

/** @import { Child } from '../lib/dom.js' */

/** @param {string[]} path */
export function address(path) {
  return `#/${path.map(encodeURIComponent).join('/')}`;
}

/**
 * @param {string[]} path
 * @param {Child | Child[]} content
 * @param {boolean} [current]
 */
export function link(path, content, current = false) {
  return h('a', { href: address(path), 'aria-current': current && 'page' }, content);
}

/**
 * @param {Child | Child[]} title
 * @param {Child} about
 * @param {...Child} actions
 */
export function heading(title, about, ...actions) {
  return h('header', {}, h('div', {}, h('h1', {}, title), h('p.muted', {}, about)), h('div.row', {}, actions));
}

/**
 * @param {string} text
 * @param {string} [tone] A bot's state, a message's kind or a log level.
 */
export function badge(text, tone = text) {
  return h('span.badge', { 'data-tone': tone }, text);
}

/** @param {...Child} content */
export function empty(...content) {
  return h('p.empty', {}, content);
}

/** @param {unknown} error */
export function failure(error) {
  return h('p.failure', { role: 'alert' }, error instanceof Error ? error.message : String(error));
}

/** @param {string} time */
export function clock(time) {
  const date = new Date(time);
  return h(
    'time.muted',
    { datetime: time },
    `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, '0')}`,
  );
}

/**
 * The options of a select.
 * @param {string[]} values "" stands for none.
 * @param {unknown} [chosen]
 */
export function options(values, chosen) {
  return values.map((value) => h('option', { value, selected: value === chosen }, value || 'None'));
}

/**
 * @param {string} label
 * @param {() => unknown} [oninput]
 */
export function searchBox(label, oninput) {
  return h('input', { type: 'search', 'aria-label': label, placeholder: label, oninput });
}
