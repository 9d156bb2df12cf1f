import { h } from './lib/dom.js';
import { failure, link } from './parts/elements.js';
import { themeButton } from './parts/theme.js';
import { accountsView } from './views/accounts.js';
import { assistantsView } from './views/assistants.js';
import { botView } from './views/bot.js';
import { botsView } from './views/bots.js';
import { catalogueView } from './views/catalogue.js';
import { configView } from './views/config.js';
import { consoleView } from './views/console.js';
import { decodeView } from './views/decode.js';
import { gameDataView } from './views/game-data.js';
import { manualView } from './views/manual.js';
import { packageView } from './views/package.js';
import { packagesView } from './views/packages.js';
import { profilesView } from './views/profiles.js';
import { proxiesView } from './views/proxies.js';
import { versionsView } from './views/versions.js';

/**
 * A view fills the page for the address #/section/…path. Its signal aborts when the user leaves.
 * @typedef {(path: string[], signal: AbortSignal) => Promise<Node>} View
 */

/** @type {[heading: string, pages: [section: string, title: string, view: View][]][]} */
const menu = [
  [
    'Play',
    [
      ['bots', 'Bots', (path, signal) => (path.length > 0 ? botView : botsView)(path, signal)],
      ['packages', 'Packages', (path, signal) => (path.length > 0 ? packageView : packagesView)(path, signal)],
      ['profiles', 'Fight profiles', profilesView],
      ['accounts', 'Accounts', accountsView],
      ['proxies', 'Proxies', proxiesView],
    ],
  ],
  [
    'Game',
    [
      ['catalogue', 'Catalogue', catalogueView],
      ['data', 'Game data', gameDataView],
      ['versions', 'Versions', versionsView],
      ['decode', 'Decode', decodeView],
    ],
  ],
  [
    'Server',
    [
      ['assistants', 'Assistants', assistantsView],
      ['config', 'Config', configView],
      ['console', 'Console', consoleView],
      ['manual', 'Manual', manualView],
    ],
  ],
];

const main = h('main');
const nav = h('nav', { 'aria-label': 'Pages' });
document.body.append(
  h('aside', {}, h('div.brand', {}, h('img', { src: 'board/icon.svg', alt: '' }), 'Missive', themeButton()), nav),
  main,
);

let leaving = new AbortController();

async function route() {
  leaving.abort();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  const { signal } = (leaving = new AbortController());
  try {
    const [section = 'bots', ...path] = location.hash.split('/').slice(1).filter(Boolean).map(decodeURIComponent);
    nav.replaceChildren(
      ...menu.flatMap(([heading, pages]) => [
        h('h2', {}, heading),
        ...pages.map(([name, title]) => link([name], title, name === section)),
      ]),
    );
    const page = menu.flatMap(([, pages]) => pages).find(([name]) => name === section);
    if (!page) throw new Error('There is no such page.');
    document.title = `${path[0] ?? page[1]} · Missive`;
    const content = await page[2](path, signal);
    if (signal.aborted) return;
    main.replaceChildren(content);
    scrollTo(0, 0);
  } catch (error) {
    if (!signal.aborted) main.replaceChildren(failure(error), h('button', { onclick: route }, 'Try again'));
  }
}

addEventListener('hashchange', route);
await route();
