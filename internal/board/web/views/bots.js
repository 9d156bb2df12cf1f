import { getAll, namesOf, post, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { connectButton, routeOf, troubleOf } from '../parts/bot-status.js';
import { button } from '../parts/button.js';
import { ask, deleteButton, given, nameQuestion } from '../parts/dialog.js';
import { badge, heading, link } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { listing } from '../parts/listing.js';

/** @import { Bot } from '../lib/types.js' */

async function addBot() {
  await ask(
    'Add a bot',
    [
      nameQuestion,
      {
        name: 'account',
        label: 'Account',
        choices: ['', ...(await namesOf('accounts'))],
        help: 'With an account, the bot logs in by itself.',
      },
      {
        name: 'address',
        label: 'Or a game server',
        help: 'host:port, or sandbox for the practice server. The bot then sends nothing of its own.',
      },
      { name: 'proxy', label: 'Proxy', choices: ['', ...(await namesOf('proxies'))] },
    ],
    'Add',
    (answers) => post(['bots'], given(answers)),
  );
}

/** @type {import('../main.js').View} */
export async function botsView(_, signal) {
  const listed = listing({
    load: () => /** @type {Promise<Bot[]>} */ (getAll('bots', ['bots'])),
    columns: {
      Bot: ({ name }) => link(['bots', name], name),
      State: (bot) => [badge(bot.state), h('small.problem', {}, troubleOf(bot))],
      Character: ({ character }) => character,
      'Connects to': routeOf,
    },
    actions: (bot, refresh) => [
      connectButton(bot),
      deleteButton(`the bot ${bot.name}`, () => remove(['bots', bot.name]).then(refresh)),
    ],
    ifEmpty: 'There is no bot yet. Add one with the address sandbox to try the practice server.',
  });
  await listed.refresh();
  follow({ kinds: 'bot.state' }, signal, { opened: listed.refresh, event: listed.refresh });
  return h(
    'div',
    {},
    heading(
      'Bots',
      'Open one to send messages and watch its traffic.',
      button('Add a bot', () => addBot().then(listed.refresh), 'primary'),
    ),
    listed.element,
  );
}
