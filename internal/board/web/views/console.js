import { get } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { badge, clock, empty, failure, heading } from '../parts/elements.js';

const pollMillis = 1000;
const mostShown = 500;

/** @param {{logs: {time: string, level: string, message: string}[]}} page */
function render({ logs }) {
  if (logs.length === 0) return empty('Nothing is logged at this level.');
  return h(
    'div.card.log',
    {},
    logs.map((line) => h('p', {}, clock(line.time), badge(line.level), h('span.mono', {}, line.message))),
  );
}

/** @type {import('../main.js').View} */
export async function consoleView(_, signal) {
  const lines = h('div', { role: 'log' });
  const level = h(
    'select',
    { 'aria-label': 'Level' },
    h('option', { value: 'info' }, 'Everything'),
    h('option', { value: 'warn' }, 'Warnings and errors'),
    h('option', { value: 'error' }, 'Errors'),
  );
  let shown = '';
  const refresh = coalesce(async () => {
    const page = await get(['logs'], { level: level.value, limit: mostShown }).catch((error) => error);
    // Drawing the same lines again would drop the user's selection.
    if (shown !== JSON.stringify(page)) fill(lines, page instanceof Error ? failure(page) : render(page));
    shown = JSON.stringify(page);
  });
  await refresh();
  level.oninput = refresh;
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), pollMillis);
  return h('div', {}, heading('Console', 'The log, newest line first.', level), lines);
}
