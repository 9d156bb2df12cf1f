import { get, getAll, remove } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { parse } from '../lib/json.js';
import { composer } from '../parts/composer.js';
import { confirmDelete } from '../parts/dialog.js';
import { empty, failure } from '../parts/elements.js';
import { messageSearch } from '../parts/message-search.js';
import { attempt } from '../parts/toast.js';

/** @import { Draft } from '../lib/types.js' */

const historyLength = 20;
const longestInHistory = 20_000;

/** @returns {Draft[]} */
function readHistory() {
  return parse(localStorage.getItem('history') ?? '[]');
}

/**
 * The Send messages tab of a bot.
 * @param {string} bot
 */
export function sendTab(bot) {
  const desk = h('div', {}, empty('Search for a message above. The arrow keys and Enter pick one.'));
  const savedList = h('ul.shelf');
  const historyList = h('ul.shelf');

  let opening = 0;
  /**
   * @param {string} name
   * @param {Record<string, unknown>} [fields]
   */
  const open = async (name, fields = {}) => {
    const turn = ++opening;
    const content = await get(['game', 'messages'], { name }).then(
      ({ messages }) => composer(bot, messages[0], fields, { onSent: remember, onSaved: drawSaved }),
      failure,
    );
    if (turn !== opening) return;
    fill(desk, content);
    /** @type {HTMLElement | null} */ (
      desk.querySelector('.fields :is(input, textarea, select, button)') ?? desk.querySelector('.primary')
    )?.focus();
  };

  /** @type {(title: string, detail: string, draft: Draft) => HTMLElement} */
  const opener = (title, detail, { name, fields }) =>
    h('button.quiet', { onclick: () => open(name, fields) }, h('span', {}, title), h('small.muted', {}, detail));

  const drawSaved = async () => {
    const saved = await getAll('saved', ['saved-messages']);
    fill(
      savedList,
      saved.length === 0
        ? h('li.muted', {}, 'Nothing is saved yet.')
        : saved.map((message) =>
            h(
              'li',
              {},
              opener(message.title, message.name, message),
              h(
                'button.small',
                {
                  'aria-label': `Delete ${message.title}`,
                  onclick: () =>
                    confirmDelete(message.title, () =>
                      remove(['saved-messages'], { title: message.title }).then(drawSaved),
                    ),
                },
                '×',
              ),
            ),
          ),
    );
  };
  const drawHistory = () => {
    const history = readHistory();
    fill(
      historyList,
      history.length === 0
        ? h('li.muted', {}, 'Nothing is sent yet.')
        : history.map((draft) => h('li', {}, opener(draft.name, JSON.stringify(draft.fields), draft))),
    );
  };
  /** @param {Draft} sent As the server understood it, so with its secrets blanked. */
  const remember = (sent) => {
    const text = JSON.stringify(sent);
    if (text.length > longestInHistory) return;
    localStorage.setItem(
      'history',
      JSON.stringify(
        [sent, ...readHistory().filter((draft) => JSON.stringify(draft) !== text)].slice(0, historyLength),
      ),
    );
    drawHistory();
  };

  drawHistory();
  void attempt(drawSaved);
  const element = h(
    'div.split',
    {},
    h('div.stack', {}, messageSearch({ kind: 'sendable', onPick: open }).element, desk),
    h('div.stack', {}, h('h3', {}, 'Saved'), savedList, h('h3', {}, 'History'), historyList),
  );
  return { element, open };
}
