import { get, namesOf, put, remove } from '../lib/api.js';
import { fieldsOf } from '../lib/declaration.js';
import { fill, h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { jsonBlock } from '../parts/code.js';
import { ask } from '../parts/dialog.js';
import { address, badge, heading, link } from '../parts/elements.js';
import { table } from '../parts/table.js';

/** @import { Entry } from '../lib/types.js' */

/**
 * One message of the catalogue.
 * @param {string} name
 */
export async function messagePage(name) {
  /** @type {Entry} */
  const entry = (await get(['game', 'messages'], { name })).messages[0];
  const fields = fieldsOf(entry.fields);
  const isSendable = (entry.kind === 'request' || entry.kind === 'unknown') && !entry.login;
  /** @param {string} type */
  const typeLink = (type) => (type === entry.name || entry.types?.[type] ? link(['catalogue', type], type) : type);
  const enums = Object.entries(entry.enums ?? {}).filter(([type]) => fields.some((field) => field.type === type));
  return h(
    'article.stack',
    {},
    heading(
      [
        entry.name.split('.').at(-1),
        badge(entry.kind),
        entry.login && badge('login server', 'type'),
        entry.denied && badge('denied'),
      ],
      h('span.mono', {}, entry.fullName, entry.wireName && `, on the wire ${entry.wireName}`),
      isSendable && button('Send from a bot…', () => sendFromBot(entry.name), 'primary'),
    ),
    entry.about && h('p', {}, entry.about),
    noteOf(entry),
    table(
      ['Field', 'Type', ''],
      fields.map((field) => [
        h('span.mono', {}, field.name),
        h(
          'span.mono',
          {},
          h(
            'span.muted',
            {},
            field.label,
            field.oneof && `oneof ${field.oneof}`,
            field.key && `map of ${field.key} to`,
            ' ',
          ),
          typeLink(field.type),
        ),
        field.about,
      ]),
      'It has no fields.',
    ),
    enums.flatMap(([type, values]) => [
      h('h3', {}, type),
      h(
        'div.row',
        {},
        values.map((value) => h('code', {}, value)),
      ),
    ]),
    linksTo('Likely replies', entry.replies),
    seenAfter(entry),
    linksTo('Used by', entry.usedBy),
    entry.rule !== undefined && [h('h3', {}, "The operator's rule"), jsonBlock(entry.rule)],
    fields.length > 0 && [h('h3', {}, 'Example'), jsonBlock(entry.example)],
  );
}

/** @param {Entry} entry */
function noteOf({ name, note = '' }) {
  const element = h('div.row');
  const edit = () =>
    ask(`Note on ${name}`, [{ name: 'text', label: 'What it is for', value: note }], 'Save', async ({ text }) => {
      if (text.trim()) await put(['notes', name], { note: text });
      else if (note) await remove(['notes', name]);
      note = text.trim();
      draw();
    });
  /** @type {() => void} */
  const draw = () =>
    void fill(element, note && h('p.note', {}, note), button(note ? 'Change the note' : 'Add a note', edit));
  draw();
  return element;
}

/** @param {Entry} entry */
function seenAfter({ seen }) {
  return (
    seen && [
      h('h3', {}, 'Seen after it'),
      table(
        ['Message', `Of ${seen.sent} sends`],
        Object.entries(seen.replies)
          .sort(([, x], [, y]) => y - x)
          .map(([name, count]) => [name.startsWith('login:') ? name : link(['catalogue', name], name), count]),
        `Nothing, after ${seen.sent} sends.`,
      ),
    ]
  );
}

/**
 * @param {string} title
 * @param {string[]} [names]
 */
function linksTo(title, names) {
  return (
    names && [
      h('h3', {}, title),
      h(
        'div.row.links',
        {},
        names.map((name) => link(['catalogue', name], name)),
      ),
    ]
  );
}

/** @param {string} message */
async function sendFromBot(message) {
  const bots = await namesOf('bots');
  /** @type {(answers: Record<string, string>) => void} */
  const go = ({ bot }) => location.assign(address(['bots', bot, 'send', message]));
  if (bots.length === 1) go({ bot: bots[0] });
  else await ask('Send from which bot?', [{ name: 'bot', label: 'Bot', choices: bots, required: true }], 'Open', go);
}
