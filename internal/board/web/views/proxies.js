import { recordsPage } from '../parts/records.js';

/** @typedef {{name: string, address: string, username?: string, hasPassword: boolean}} Socks */

/** @type {import('../parts/records.js').RecordKind<Socks>} */
const proxies = {
  list: 'proxies',
  title: 'Proxies',
  one: 'proxy',
  about: 'SOCKS5 proxies. A bot that has one never connects directly.',
  columns: {
    Address: ({ address }) => address,
    Username: ({ username }) => username,
    Password: ({ hasPassword }) => (hasPassword ? 'set' : 'none'),
  },
  questions: async (proxy) => [
    {
      name: 'address',
      label: 'Address',
      value: proxy?.address,
      required: true,
      help: 'host:port. A new address clears the password.',
    },
    { name: 'username', label: 'Username', value: proxy?.username },
    {
      name: 'password',
      label: 'Password',
      type: 'password',
      help: proxy && 'Leave it empty to keep the one that is stored.',
    },
  ],
  body: (answers) => ({ ...answers, password: answers.password || (answers.username ? undefined : '') }),
};

/** @type {import('../main.js').View} */
export const proxiesView = () => recordsPage(proxies);
