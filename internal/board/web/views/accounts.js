import { namesOf } from '../lib/api.js';
import { badge } from '../parts/elements.js';
import { recordsPage } from '../parts/records.js';

/** @typedef {{name: string, address: string, hasToken: boolean, server?: number, character?: string, clientVersion?: string, proxy?: string}} Account */

/** @type {import('../parts/records.js').RecordKind<Account>} */
const accounts = {
  list: 'accounts',
  title: 'Accounts',
  one: 'account',
  about: 'What bots log in with. A token is never shown again.',
  columns: {
    'Login server': ({ address }) => address,
    Token: ({ hasToken }) => (hasToken ? badge('set', 'good') : badge('missing', 'warn')),
    Character: ({ character }) => character ?? 'the first',
    Proxy: ({ proxy }) => proxy ?? 'none',
  },
  questions: async (account) => [
    {
      name: 'address',
      label: 'Login server',
      value: account?.address,
      required: true,
      help: 'host:port, or sandbox. A new address clears the token.',
    },
    {
      name: 'token',
      label: 'Token',
      type: 'password',
      help: account && 'Leave it empty to keep the one that is stored.',
    },
    {
      name: 'server',
      label: 'Game server id',
      type: 'number',
      value: account?.server?.toString(),
      help: 'By default, the first that is online.',
    },
    { name: 'character', label: 'Character', value: account?.character, help: 'By default, the first.' },
    { name: 'clientVersion', label: 'Client version', value: account?.clientVersion },
    { name: 'proxy', label: 'Proxy', choices: ['', ...(await namesOf('proxies'))], value: account?.proxy },
  ],
  body: (answers) => ({ ...answers, token: answers.token || undefined, server: Number(answers.server) }),
};

/** @type {import('../main.js').View} */
export const accountsView = () => recordsPage(accounts);
