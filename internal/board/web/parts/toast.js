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

/**
 * A button that is disabled while its action runs.
 * @param {string} label
 * @param {() => unknown} action
 * @param {'primary' | 'danger' | 'plain'} [look]
 */
export function button(label, action, look = 'plain') {
  const element = h(
    'button',
    {
      type: 'button',
      class: look,
      onclick: async () => {
        if (element.ariaDisabled) return;
        element.ariaDisabled = 'true'; // "disabled" would drop the keyboard's focus
        await attempt(action);
        element.ariaDisabled = null;
      },
    },
    label,
  );
  return element;
}
