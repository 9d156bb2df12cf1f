import { post } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { decodedCard } from '../parts/decoded.js';
import { empty, failure, heading } from '../parts/elements.js';

const mostShown = 200;

/** @type {import('../main.js').View} */
export async function decodeView() {
  const bytes = h('textarea.mono.json', { spellcheck: 'false', placeholder: '1d 1a 1b 0a 19 …' });
  const name = h('input.mono', { autocomplete: 'off' });
  const login = h('input', { type: 'checkbox' });
  const result = h('div.stack', { 'aria-live': 'polite' });
  const decode = coalesce(async () => {
    if (!bytes.value.trim()) return fill(result, empty('Paste one frame or several, as hex or base64.'));
    try {
      const { messages } = await post(['game', 'decode'], {
        names: true,
        hex: bytes.value,
        name: name.value.trim(),
        login: login.checked,
      });
      return fill(
        result,
        messages.slice(0, mostShown).map(decodedCard),
        messages.length > mostShown && empty(`And ${messages.length - mostShown} more.`),
      );
    } catch (error) {
      return fill(result, failure(error));
    }
  });
  void decode();
  return h(
    'div',
    {},
    heading('Decode', 'Read frames with the active version.'),
    h(
      'div.stack',
      {},
      h(
        'div.card.padded.stack',
        { oninput: decode },
        h('label.stacked', {}, 'Bytes', bytes),
        h('label.stacked', {}, 'If they are a bare payload, the name of its message', name),
        h('label.row', {}, login, 'They are from the login server'),
      ),
      result,
    ),
  );
}
