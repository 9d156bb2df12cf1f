import { h } from '../lib/dom.js';

/**
 * Panels of which one shows at a time. The others keep their state.
 * @param {string} label
 * @param {Record<string, HTMLElement>} panels By their titles.
 * @param {(title: string) => void} [onSelect]
 */
export function tabs(label, panels, onSelect) {
  const titles = Object.keys(panels);
  /** @param {string} chosen */
  const select = (chosen) => {
    titles.forEach((title, i) => {
      panels[title].hidden = title !== chosen;
      buttons[i].ariaSelected = String(title === chosen);
      buttons[i].tabIndex = title === chosen ? 0 : -1;
    });
  };
  const buttons = titles.map((title, i) =>
    h(
      'button',
      {
        type: 'button',
        role: 'tab',
        onclick: () => {
          select(title);
          onSelect?.(title);
        },
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
          const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
          const next = step && buttons.at((i + step) % titles.length);
          if (!next) return;
          next.focus();
          next.click();
        },
      },
      title,
    ),
  );
  for (const title of titles) Object.assign(panels[title], { role: 'tabpanel', ariaLabel: title });
  select(titles[0]);
  return {
    element: h(
      'div.stack',
      {},
      h('div.tabs', { role: 'tablist', 'aria-label': label }, buttons),
      Object.values(panels),
    ),
    select,
  };
}
