import { h } from '../lib/dom.js';
import { attempt } from './toast.js';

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
