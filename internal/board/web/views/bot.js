import { get } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { connectButton, routeOf, troubleOf } from '../parts/bot-status.js';
import { address, badge, failure, heading } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { tabs } from '../parts/tabs.js';
import { mapTab } from './map.js';
import { playTab } from './play.js';
import { sendTab } from './send.js';
import { trafficTab } from './traffic.js';

/** @import { Bot } from '../lib/types.js' */

/** @param {string} title */
const addressOfTab = (title) => title.split(' ')[0].toLowerCase();

/**
 * A bot's page, at #/bots/NAME/TAB. #/bots/NAME/send/MESSAGE opens that message.
 * @type {import('../main.js').View}
 */
export async function botView([name, tab, message], signal) {
  const top = h('div');
  const send = sendTab(name);
  const map = mapTab(name);
  const play = await playTab(name);
  const traffic = trafficTab(name, (draft) => {
    pages.select('Send messages');
    void send.open(draft.name, draft.fields);
  });
  const panels = { 'Send messages': send.element, Traffic: traffic.element, Map: map.element, Play: play.element };
  // No new route, which would lose the message being written and the traffic so far.
  const pages = tabs('The bot', panels, (title) =>
    history.replaceState(null, '', address(['bots', name, addressOfTab(title)])),
  );
  pages.select(Object.keys(panels).find((title) => addressOfTab(title) === tab) ?? 'Send messages');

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
      troubleOf(bot) && failure(bot.lastError),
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
