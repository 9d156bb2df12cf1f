import { h } from '../lib/dom.js';

/** Switches between light and dark. Until it is used, the system's choice applies. */
export function themeButton() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem('theme') ?? '';
  return h(
    'button.quiet',
    {
      'aria-label': 'Switch between light and dark',
      onclick: () => {
        const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
        localStorage.setItem('theme', (dataset.theme = isDark ? 'light' : 'dark'));
      },
    },
    '◐',
  );
}
