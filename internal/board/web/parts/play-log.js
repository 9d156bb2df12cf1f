import { h } from '../lib/dom.js';
import { badge, clock } from './elements.js';

const mostLines = 500;

/** @type {Record<string, string>} */
const tones = { started: 'connecting', finished: 'good', stopped: 'offline', failed: 'error' };

/** Shows what plays say, from their events. */
export function playLog() {
  const lines = h('div');
  const element = h('div.card.play-log', { role: 'log', 'aria-label': 'Output', tabindex: 0 }, lines);
  /** @param {import('../lib/types.js').LogEvent} event */
  const add = ({ time, bot, play, error }) => {
    if (!play) return;
    const said =
      play.step === 'output'
        ? h('span.mono', {}, play.output)
        : h('span', {}, badge(play.step, tones[play.step]), ` ${play.package} on ${bot}`);
    lines.append(h('p', {}, clock(time), said, error && h('small.problem', {}, error)));
    if (lines.childElementCount > mostLines) lines.firstChild?.remove();
  };
  return { element, add };
}
