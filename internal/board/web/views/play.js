import { namesOf, post, put } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { askAndPlay } from '../parts/ask-and-play.js';
import { button } from '../parts/button.js';
import { link, options } from '../parts/elements.js';
import { playLog } from '../parts/play-log.js';
import { attempt } from '../parts/toast.js';

/**
 * A bot's package and its fight profile.
 * @param {string} bot
 */
export async function playTab(bot) {
  const [packages, profiles] = await Promise.all([namesOf('packages'), namesOf('profiles', 'fight-profiles')]);
  const chosen = h('select', {}, options(packages));
  /** @type {HTMLSelectElement} */
  const profile = h(
    'select',
    { onchange: () => attempt(() => put(['bots', bot, 'profile'], { profile: profile.value })) },
    options(['', ...profiles]),
  );
  const status = h('div.row');
  const log = playLog();
  /** @type {string | undefined | null} */
  let shown = null;
  /** @param {import('../lib/types.js').Bot} now */
  const update = ({ playing, profile: its = '' }) => {
    if (document.activeElement !== profile) profile.value = its;
    if (playing === shown) return;
    shown = playing;
    fill(
      status,
      playing
        ? [
            h('span', {}, 'Playing ', link(['packages', playing], playing)),
            button('Stop', () => post(['plays', 'stop'], undefined, { bot }), 'danger'),
          ]
        : [h('label.row', {}, 'Package', chosen), button('Run', () => askAndPlay(chosen.value, [bot]), 'primary')],
    );
  };
  const controls = h('div.row.spread', {}, status, h('label.row', {}, 'Fight profile', profile));
  return { element: h('div.stack', {}, controls, log.element), update, add: log.add };
}
