import { getAll, post, remove } from '../lib/api.js';
import { badge, h, heading, link, table } from '../lib/dom.js';
import { follow, refreshing } from '../lib/live.js';
import { ask, confirmDelete, given } from '../parts/dialog.js';
import { button } from '../parts/toast.js';

/** @import { Bot } from '../lib/types.js' */

/** @param {Bot} bot */
export function connectButton({ name, state }) {
  return state === 'offline'
    ? button('Connect', () => post(['bots', name, 'connect']), 'primary')
    : button('Disconnect', () => post(['bots', name, 'disconnect']));
}

/** @param {Bot} bot */
export function routeOf({ address, account, proxy }) {
  return `${account ? `account ${account}` : address}${proxy ? `, through ${proxy}` : ''}`;
}

/**
 * The names of a list, after a choice of none.
 * @param {string} list
 */
export async function choicesOf(list) {
  return ['', ...(await getAll(list, [list])).map(({ name }) => name)];
}

async function addBot() {
  await ask(
    'Add a bot',
    [
      { name: 'name', label: 'Name', required: true },
      {
        name: 'account',
        label: 'Account',
        choices: await choicesOf('accounts'),
        help: 'With an account, the bot logs in by itself.',
      },
      {
        name: 'address',
        label: 'Or a game server',
        help: 'host:port, or sandbox for the practice server. The bot then sends nothing of its own.',
      },
      { name: 'proxy', label: 'Proxy', choices: await choicesOf('proxies') },
    ],
    'Add',
    (answers) => post(['bots'], given(answers)),
  );
}

/** @type {import('../main.js').View} */
export async function botsView(_, signal) {
  const list = h('div');
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(
    list,
    () => getAll('bots', ['bots']),
    (/** @type {Bot[]} */ bots) =>
      table(
        ['Bot', 'State', 'Character', 'Connects to', ''],
        bots.map((bot) => [
          link(['bots', bot.name], bot.name),
          [
            badge(bot.state),
            (bot.state === 'offline' || bot.state === 'connecting') && h('small.problem', {}, bot.lastError),
          ],
          bot.character,
          routeOf(bot),
          h(
            'div.row.end',
            {},
            connectButton(bot),
            button(
              'Delete',
              () => confirmDelete(`the bot ${bot.name}`, () => remove(['bots', bot.name]).then(refresh)),
              'danger',
            ),
          ),
        ]),
        'There is no bot yet. Add one with the address sandbox to try the practice server.',
      ),
  );
  follow({ kinds: 'bot.state' }, signal, { opened: refresh, event: refresh });
  return h(
    'div',
    {},
    heading(
      'Bots',
      'Open one to send messages and watch its traffic.',
      button('Add a bot', () => addBot().then(refresh), 'primary'),
    ),
    list,
  );
}
