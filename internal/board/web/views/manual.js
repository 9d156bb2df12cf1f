import { get, url } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { address, empty, heading, link, searchBox } from '../parts/elements.js';

/** @typedef {{page: string, title: string, section?: string, text?: string}} Page */

/**
 * The browser parses the page itself, since no script here may turn text into markup.
 * @param {string} name
 * @returns {Promise<Document>}
 */
function load(name) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('GET', url(['manual', name]));
    request.responseType = 'document';
    request.onloadend = () =>
      request.status === 200 ? resolve(request.response) : reject(new Error('The manual has no such page.'));
    request.send();
  });
}

/**
 * @param {string} name
 * @param {string} [section]
 */
async function article(name, section) {
  const element = h('article.manual', {}, [...(await load(name)).body.childNodes]);
  for (const anchor of element.querySelectorAll('a')) {
    const target = /^(?:([\w-]+)\.md)?(?:#(.*))?$/.exec(anchor.getAttribute('href') ?? '');
    if (target) anchor.href = address(['manual', target[1] ?? name, target[2] ?? '']);
  }
  for (const block of element.querySelectorAll('pre')) block.classList.add('code');
  const start = [...element.querySelectorAll('h2, h3')].find(
    ({ id, textContent }) => section === id || section === textContent,
  );
  setTimeout(() => start?.scrollIntoView());
  return element;
}

/** @type {import('../main.js').View} */
export async function manualView([name, section]) {
  if (name) return h('div.stack', {}, link(['manual'], 'All pages'), await article(name, section));
  const results = h('div.stack');
  const show = async () => {
    /** @type {{pages: Page[]}} */
    const { pages } = await get(['manual'], { search: search.value.trim(), limit: 20 });
    const entries = pages.map(({ page, title, section = '', text }) =>
      h(
        'div',
        {},
        link(['manual', page, section], section ? `${title}: ${section}` : title),
        text && h('p.muted', {}, `${text.replace(/[`|*]|\]\(.*?\)|\[/g, '').slice(0, 160)}…`),
      ),
    );
    fill(results, entries.length > 0 ? entries : empty('No section has any of these words.'));
  };
  const search = searchBox('Search the manual', coalesce(show));
  await show();
  return h('div.stack', {}, heading('Manual', 'Assistants can read it too.'), search, results);
}
