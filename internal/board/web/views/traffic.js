import { post, url } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { arrange, h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { decodedBody } from '../parts/decoded.js';
import { clock, empty, failure, searchBox } from '../parts/elements.js';
import { toast } from '../parts/toast.js';

/** @import { Decoded, Draft, LogEvent } from '../lib/types.js' */

// The filters look through the kept events. Only the newest that match are in the page.
const mostKept = 5000;
const mostShown = 200;
const redrawMillis = 250;
const previewLength = 160;
const pings = ['PingRequest', 'PongEvent'];

/**
 * The Traffic tab of a bot, newest message first.
 * @param {string} bot
 * @param {(draft: Draft) => void} edit
 */
export function trafficTab(bot, edit) {
  /** @type {{event: LogEvent, message: Decoded, text?: string, row?: HTMLElement}[]} */
  let kept = [];
  /** @type {typeof kept | undefined} What was kept when the user paused. */
  let paused;
  let missed = 0;

  const words = searchBox('Filter by name or content');
  const direction = h(
    'select',
    { 'aria-label': 'Direction' },
    h('option', { value: '' }, 'Both ways'),
    h('option', { value: 'in' }, 'Received'),
    h('option', { value: 'out' }, 'Sent'),
  );
  const showPings = h('input', { type: 'checkbox' });
  const notice = h('p.notice', { role: 'status' });
  const rows = h('div.card.traffic');
  const nothing = empty('No message to show yet. Pings are hidden unless you ask for them.');

  /** @param {typeof kept[0]} item */
  const textOf = (item) =>
    (item.text ??= item.message.fields ? JSON.stringify(item.message.fields) : (item.message.payloadHex ?? ''));
  /** @param {typeof kept[0]} item */
  const matches = (item) =>
    (showPings.checked || !pings.includes(item.message.name)) &&
    (!direction.value || item.event.direction === direction.value) &&
    (!words.value || `${item.message.name} ${textOf(item)}`.toLowerCase().includes(words.value.trim().toLowerCase()));

  const draw = () => {
    const source = paused ?? kept;
    const shown = [];
    for (let i = source.length - 1; i >= 0 && shown.length < mostShown; i--) {
      const item = source[i];
      if (matches(item)) shown.push((item.row ??= row(item.event, item.message, textOf(item))));
    }
    arrange(rows, shown);
    rows.hidden = shown.length === 0;
    nothing.hidden = !rows.hidden;
  };
  const drawSoon = coalesce(draw, redrawMillis);

  /** @type {(event: LogEvent, message: Decoded, text: string) => HTMLElement} */
  const row = ({ time, direction, error }, message, text) => {
    const draft = { name: message.name, fields: message.fields };
    /** @type {HTMLElement} */
    const details = h(
      'details',
      {
        'data-direction': direction,
        ontoggle: () =>
          details.children.length === 1 &&
          details.append(
            h(
              'div.stack.padded',
              {},
              error && failure(error),
              decodedBody(message),
              direction === 'out' &&
                message.fields &&
                h(
                  'div.row',
                  {},
                  button('Send again', () =>
                    post(['bots', bot, 'message'], draft).then(() => toast(`Sent ${draft.name}.`)),
                  ),
                  button('Edit', () => edit(draft)),
                ),
            ),
          ),
      },
      h(
        'summary',
        {},
        clock(time),
        h('span.arrow', {}, direction === 'out' ? '↑ out' : '↓ in'),
        h('strong', {}, message.name),
        h(error ? 'span.mono.problem' : 'span.mono.muted', {}, error ?? text.slice(0, previewLength)),
      ),
    );
    return details;
  };

  const pause = button('Pause', () => {
    paused = paused ? undefined : [...kept];
    pause.textContent = paused ? 'Resume' : 'Pause';
    draw();
  });
  const clear = button('Clear', () => {
    [kept, paused, missed, notice.textContent] = [[], paused && [], 0, ''];
    draw();
  });
  draw();
  return {
    element: h(
      'div.stack',
      {},
      h(
        'div.row.filters',
        { oninput: draw },
        words,
        direction,
        h('label.row', {}, showPings, 'Pings'),
        pause,
        clear,
        h('a', { href: url(['bots', bot, 'traffic']).href, download: true }, 'Export'),
      ),
      notice,
      rows,
      nothing,
    ),
    /** @param {LogEvent} event */
    add(event) {
      if (!event.message) return;
      if (kept.push({ event, message: event.message }) > mostKept * 1.2) kept = kept.slice(-mostKept);
      if (!paused) void drawSoon();
    },
    /** @param {{missed: number, restarted: boolean}} gap */
    gap(gap) {
      missed += gap.missed;
      notice.textContent = [
        gap.restarted && 'Missive has restarted.',
        missed > 0 && `${missed} events were gone before this page could read them.`,
      ]
        .filter(Boolean)
        .join(' ');
    },
  };
}
