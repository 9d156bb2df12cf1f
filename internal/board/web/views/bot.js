import { get } from '../lib/api.js';
import { address, badge, failure, fill, h, heading } from '../lib/dom.js';
import { coalesce, follow } from '../lib/live.js';
import { tabs } from '../parts/tabs.js';
import { connectButton, routeOf } from './bots.js';
import { mapTab } from './map.js';
import { playTab } from './play.js';
import { sendTab } from './send.js';
import { trafficTab } from './traffic.js';

/** @import { Bot } from '../lib/types.js' */

const titles = { send: 'Send messages', traffic: 'Traffic', map: 'Map', play: 'Play' };

/**
 * A bot's page, at #/bots/NAME/TAB. #/bots/NAME/send/MESSAGE opens that message.
 * @type {import('../main.js').View}
 */
export async function botView([name, tab = 'send', message], signal) {
  const top = h('div');
  const send = sendTab(name);
  const map = mapTab(name);
  const play = await playTab(name);
  const traffic = trafficTab(name, (draft) => {
    pages.select(titles.send);
    void send.open(draft.name, draft.fields);
  });
  const pages = tabs(
    'The bot',
    {
      [titles.send]: send.element,
      [titles.traffic]: traffic.element,
      [titles.map]: map.element,
      [titles.play]: play.element,
    },
    (title) => {
      // No new route, which would lose the message being written and the traffic so far.
      history.replaceState(
        null,
        '',
        address(['bots', name, Object.entries(titles).find(([, its]) => its === title)?.[0] ?? '']),
      );
    },
  );
  pages.select(Object.entries(titles).find(([key]) => key === tab)?.[1] ?? titles.send);

  let shown = '';
  /** @param {Bot} bot */
  const draw = (bot) => {
    map.update(bot);
    play.update(bot);
    const summary = [bot.state, bot.character, bot.lastError].join();
    if (summary === shown) return;
    shown = summary;
    fill(
      top,
      heading([name, badge(bot.state)], [bot.character, routeOf(bot)].filter(Boolean).join(' · '), connectButton(bot)),
      bot.lastError && (bot.state === 'offline' || bot.state === 'connecting') && failure(bot.lastError),
    );
  };
  draw(await get(['bots', name]));

  const refresh = coalesce(() => get(['bots', name]).then(draw, () => {}), 150);
  follow({ bot: name, after: '0', names: 'true' }, signal, {
    opened: refresh,
    gap: traffic.gap,
    event: (event) => {
      if (event.play) play.add(event);
      else traffic.add(event);
      if (event.direction !== 'out') void refresh();
    },
  });
  if (message) void send.open(message);
  return h('div.stack', {}, top, pages.element);
}
