import { get } from '../lib/api.js';
import { coalesce } from '../lib/coalesce.js';
import { fill, h } from '../lib/dom.js';
import { badge, empty, failure } from './elements.js';

/** @import { Entry } from '../lib/types.js' */

/**
 * Searches the catalogue as one types. The arrow keys and Enter pick a result.
 * @param {{kind?: string, onPick: (name: string) => void}} options
 */
export function messageSearch({ kind, onPick }) {
  /** @type {Entry[]} */
  let found = [];
  let active = 0;
  let answered = '';
  let pickWhenAnswered = false;

  const list = h('div.results', { id: 'results', role: 'listbox', 'aria-label': 'Messages found', hidden: true });
  /** @param {boolean} open */
  const show = (open) => {
    list.hidden = !open;
    input.ariaExpanded = String(open);
  };
  const draw = () => {
    fill(
      list,
      found.length === 0
        ? empty('No message matches. Try fewer words.')
        : found.map((entry, i) =>
            h(
              'div',
              {
                id: `result-${i}`,
                role: 'option',
                'aria-selected': String(i === active),
                onmousedown: (/** @type {Event} */ event) => {
                  event.preventDefault();
                  pick(i);
                },
              },
              h('div.row.spread', {}, h('strong', {}, entry.name), entry.denied ? badge('denied') : badge(entry.kind)),
              h('small.muted', {}, entry.about ?? (Object.keys(entry.fields).join(', ') || 'no fields')),
            ),
          ),
    );
    input.setAttribute('aria-activedescendant', `result-${active}`);
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  };
  /** @param {number} i */
  const pick = (i) => {
    pickWhenAnswered = false;
    if (!found[i]) return;
    show(false);
    onPick(found[i].name);
  };
  const search = coalesce(async () => {
    const words = input.value.trim();
    try {
      found = words ? (await get(['game', 'messages'], { search: words, kind, limit: 12 })).messages : [];
      [active, answered] = [0, words];
      show(words !== '' && document.activeElement === input);
      draw();
      if (pickWhenAnswered && words === input.value.trim()) pick(0);
    } catch (error) {
      show(true);
      fill(list, failure(error));
    }
  }, 30);

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && found.length > 0) {
      event.preventDefault();
      active = (active + step + found.length) % found.length;
      show(true);
      draw();
    } else if (event.key === 'Escape') {
      show(false);
    } else if (event.key === 'Enter') {
      // A quick typist must not get a result of the words before.
      if (answered === input.value.trim()) pick(active);
      else pickWhenAnswered = true;
    }
  };
  const input = h('input', {
    type: 'search',
    role: 'combobox',
    placeholder: 'Search: private message, move, drop item…',
    autocomplete: 'off',
    'aria-label': 'Search the messages',
    'aria-controls': 'results',
    'aria-expanded': 'false',
    oninput: search,
    onfocus: () => show(found.length > 0),
    onblur: () => show(false),
    onkeydown,
  });
  return { element: h('div.search', {}, input, list), input };
}
