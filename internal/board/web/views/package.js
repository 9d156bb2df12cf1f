import { get, getAll, namesOf, post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { askAndPlay } from '../parts/ask-and-play.js';
import { button } from '../parts/button.js';
import { ask } from '../parts/dialog.js';
import { badge, failure, heading, options } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { playLog } from '../parts/play-log.js';

/**
 * What has been typed and not saved, by package and path: null for a file to remove. It outlives the view.
 * @type {Map<string, Map<string, string | null>>}
 */
const drafts = new Map();

addEventListener('beforeunload', (event) => {
  if ([...drafts.values()].some((draft) => draft.size > 0)) event.preventDefault();
});

/**
 * A package's editor, at #/packages/NAME.
 * @type {import('../main.js').View}
 */
export async function packageView([name], signal) {
  const { description, files } = await get(['packages', name]);
  const saved = new Map(Object.entries(files));
  const draft = drafts.get(name) ?? new Map();
  drafts.set(name, draft);

  /** @type {HTMLSelectElement} */
  const path = h('select', { 'aria-label': 'File', onchange: () => open(path.value) });
  const text = h('textarea.mono.source', { 'aria-label': 'Source', spellcheck: 'false', wrap: 'off' });
  const status = h('span');
  const problem = h('div');
  const log = playLog();
  const mark = () => fill(status, draft.size > 0 && badge('not saved', 'warn'));
  /** @param {string} file */
  const open = (file) => {
    const paths = [...new Set([...saved.keys(), ...draft.keys()])].filter((other) => draft.get(other) !== null);
    fill(path, options(paths.sort(), file));
    text.value = draft.get(path.value) ?? saved.get(path.value) ?? '';
    mark();
  };
  const save = async () => {
    const changes = [...draft];
    const kept = changes.filter(([, content]) => content !== null);
    const gone = changes.flatMap(([file, content]) => (content === null && saved.has(file) ? file : []));
    try {
      if (changes.length > 0) await post(['packages'], { name, files: Object.fromEntries(kept), remove: gone });
    } catch (error) {
      fill(problem, failure(error));
      return false;
    }
    for (const [file, content] of changes) {
      if (content === null) saved.delete(file);
      else saved.set(file, content);
      if (draft.get(file) === content) draft.delete(file);
    }
    fill(problem);
    mark();
    return true;
  };
  text.addEventListener('input', () => {
    draft.set(path.value, text.value);
    mark();
  });
  /** @param {KeyboardEvent} event */
  const saveOnCtrlS = (event) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void save();
  };
  addEventListener('keydown', saveOnCtrlS, { signal });
  const addFile = () =>
    ask('New file', [{ name: 'file', label: 'Path', required: true }], 'Add', ({ file }) => {
      draft.set(file, draft.get(file) ?? saved.get(file) ?? '');
      open(file);
    });
  const removeFile = () => {
    draft.set(path.value, null);
    open('main.js');
  };
  const stop = async () => {
    for (const bot of await getAll('bots', ['bots']))
      if (bot.playing === name) await post(['plays', 'stop'], undefined, { bot: bot.name });
  };

  open('main.js');
  follow({ kinds: 'bot.play', after: '0' }, signal, {
    event: (event) => event.play?.package === name && log.add(event),
  });
  return h(
    'div.stack',
    {},
    heading(
      [name, status],
      description,
      button('Stop', stop),
      button('Save', save),
      button('Run', async () => (await save()) && askAndPlay(name, await namesOf('bots')), 'primary'),
    ),
    h('div.row', {}, path, button('New file', addFile), button('Remove file', removeFile)),
    text,
    problem,
    log.element,
  );
}
