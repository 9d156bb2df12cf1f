import { get, getAll } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { address, badge, heading, link } from '../parts/elements.js';
import { messageSearch } from '../parts/message-search.js';
import { attempt } from '../parts/toast.js';
import { messagePage } from './message.js';

/** @typedef {{package: string, messages: number}} Topic */

/**
 * Every message by its package, or one at #/catalogue/NAME.
 * @type {import('../main.js').View}
 */
export async function catalogueView([name]) {
  const search = messageSearch({ onPick: (picked) => location.assign(address(['catalogue', picked])) }).element;
  if (name) return h('div.stack', {}, search, await messagePage(name));
  /** @type {Topic[]} */
  const topics = (await get(['game', 'topics'])).topics;
  const total = topics.reduce((sum, topic) => sum + topic.messages, 0);
  return h(
    'div',
    {},
    heading('Catalogue', `${total} messages in ${topics.length} packages.`),
    h('div.stack', {}, search, h('div.card.topics', {}, topics.map(topicRow))),
  );
}

/** @param {Topic} topic */
function topicRow(topic) {
  const list = h('ul.columns.padded');
  const load = async () =>
    fill(
      list,
      (await getAll('messages', ['game', 'messages'], { package: topic.package })).map(({ name, kind }) =>
        h('li.row.spread', {}, link(['catalogue', name], name.split('.').at(-1)), badge(kind)),
      ),
    );
  const shortName = topic.package.replace(/^com\.ankama\.dofus\.server\.(game\.protocol\.)?/, '');
  return h(
    'details',
    { ontoggle: () => list.children.length === 0 && attempt(load) },
    h('summary', {}, h('strong', {}, shortName), h('span.muted', {}, topic.messages)),
    list,
  );
}
