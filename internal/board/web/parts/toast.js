import { h } from '../lib/dom.js';

const shownMillis = 6000;
const shelf = h('div.toasts', { role: 'status' });

/**
 * Shows a short notice.
 * @param {string} text
 * @param {{stays?: boolean}} [options]
 */
export function toast(text, { stays = false } = {}) {
  /** @type {HTMLElement} */
  const notice = h('p', { onclick: () => notice.remove() }, text);
  shelf.append(notice);
  document.body.append(shelf);
  if (!stays) setTimeout(() => notice.remove(), shownMillis);
  return notice;
}

/**
 * Runs an action, and shows why if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error));
  }
}
