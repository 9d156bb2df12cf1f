import { post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button } from './button.js';
import { jsonBlock } from './code.js';
import { commands } from './commands.js';
import { decodedCard } from './decoded.js';
import { ask } from './dialog.js';
import { badge, failure, link } from './elements.js';
import { messageEditor } from './message-editor.js';

/** @import { Draft, Entry } from '../lib/types.js' */

/**
 * One message being written for a bot, with its reply underneath.
 * @param {string} bot
 * @param {Entry} entry
 * @param {Record<string, unknown>} fields
 * @param {{onSent: (message: Draft) => void, onSaved: () => unknown}} listener
 */
export function composer(bot, entry, fields, { onSent, onSaved }) {
  const expected = h('input.mono', {
    value: entry.replies?.join(', '),
    placeholder: 'No reply is awaited',
    autocomplete: 'off',
  });
  const expect = () => expected.value.split(/[\s,]+/).filter(Boolean);
  const editor = messageEditor(entry, fields, (fields) =>
    commands(bot, { name: entry.name, fields, expect: expect() }),
  );
  const outcome = h('div.stack.outcome', { 'aria-live': 'polite' });

  const send = button(
    'Send',
    async () => {
      fill(outcome, h('p.muted', {}, expect().length > 0 ? 'Waiting for the reply…' : 'Sending…'));
      try {
        const answer = await post(['bots', bot, 'message'], editor.body({ expect: expect(), names: true }));
        onSent({ name: answer.name, fields: answer.fields });
        fill(
          outcome,
          answer.reply ? decodedCard(answer.reply) : h('p', {}, answer.note ?? 'Sent.'),
          answer.arrived && [h('h3', {}, 'What arrived'), jsonBlock(answer.arrived)],
        );
      } catch (error) {
        fill(outcome, failure(error));
      }
    },
    'primary',
  );
  const save = () =>
    ask(
      'Save this message',
      [{ name: 'title', label: 'Title', required: true, help: 'Assistants see saved messages too.' }],
      'Save',
      ({ title }) => post(['saved-messages'], editor.body({ title })).then(onSaved),
    );

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    send.click();
  };
  return h(
    'article.card.padded.stack.composer',
    { onkeydown },
    h(
      'div.row.spread',
      {},
      h(
        'div.row',
        {},
        h('h2', {}, link(['catalogue', entry.name], entry.name)),
        entry.denied && badge('denied'),
        entry.rule !== undefined && badge('has a rule', 'warn'),
      ),
      h(
        'div.row',
        {},
        button('Example', () => editor.load(entry.example ?? {})),
        button('Clear', () => editor.load({})),
      ),
    ),
    entry.about && h('p.muted', {}, entry.about),
    editor.element,
    h('label.stacked', {}, 'Replies to wait for', expected),
    h('div.row', {}, send, button('Save…', save), h('small.muted', {}, 'Ctrl+Enter sends')),
    outcome,
  );
}
