import { call, getAll, put, url } from '../lib/api.js';
import { fill, h, link } from '../lib/dom.js';
import { playLog } from '../parts/play-log.js';
import { askAndPlay } from '../parts/play.js';
import { attempt, button } from '../parts/toast.js';

/** @param {{name: string}[]} records */
const options = (records) => records.map(({ name }) => h('option', {}, name));

/**
 * A bot's package and its fight profile.
 * @param {string} bot
 */
export async function playTab(bot) {
  const [packages, profiles] = await Promise.all([
    getAll('packages', ['packages']),
    getAll('profiles', ['fight-profiles']),
  ]);
  const chosen = h('select', {}, options(packages));
  /** @type {HTMLSelectElement} */
  const profile = h(
    'select',
    { onchange: () => attempt(() => put(['bots', bot, 'profile'], { profile: profile.value })) },
    h('option', { value: '' }, 'None'),
    options(profiles),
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
            button('Stop', () => call('POST', url(['plays', 'stop'], { bot })), 'danger'),
          ]
        : [h('label.row', {}, 'Package', chosen), button('Run', () => askAndPlay(chosen.value, [bot]), 'primary')],
    );
  };
  const controls = h('div.row.spread', {}, status, h('label.row', {}, 'Fight profile', profile));
  return { element: h('div.stack', {}, controls, log.element), update, add: log.add };
}
