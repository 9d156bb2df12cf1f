import { get, post } from '../lib/api.js';
import { badge, fill, h, table } from '../lib/dom.js';
import { button, toast } from '../parts/toast.js';

/**
 * @typedef {{path: string, what: string, old?: string, new?: string}} Change
 * @typedef {{name: string, breaking?: boolean, changes?: Change[]}} TypeChange
 */

/** @type {(title: string, count: number, content: Node, open?: boolean) => HTMLElement} */
const section = (title, count, content, open) =>
  h(
    'details',
    { open: open && count > 0 },
    h('summary', {}, h('strong', {}, title), h('span.muted', {}, count)),
    h('div.padded', {}, content),
  );

/** @param {TypeChange} type */
const nameOf = ({ name, breaking }) => h('div.row', {}, name, breaking && badge('breaks a sender', 'error'));

/** @param {{added: TypeChange[], removed: TypeChange[], changed: TypeChange[], savedMessages: Record<string, string>[], packages?: Record<string, string>[], note?: string}} diff */
function showDiff({ added, removed, changed, savedMessages, packages = [], note }) {
  /** @param {TypeChange[]} types */
  const names = (types) =>
    h(
      'ul.columns',
      {},
      types.map((type) => h('li', {}, nameOf(type))),
    );
  /** @param {Change} change */
  const line = (change) =>
    h('p.mono', {}, `${change.path} ${change.what}: ${[change.old, change.new].filter(Boolean).join(' → ')}`);
  return h(
    'div.stack',
    {},
    note && h('p.notice', {}, note),
    h(
      'div.card.topics',
      {},
      section(
        'Saved messages that no longer pass',
        savedMessages.length,
        table(
          ['Title', 'Why'],
          savedMessages.map(({ title, problems }) => [title, problems]),
          'None.',
        ),
        true,
      ),
      section(
        'Packages that mention what changed',
        packages.length,
        table(
          ['Package', 'Messages'],
          packages.map(({ name, messages }) => [name, String(messages)]),
          'None.',
        ),
        true,
      ),
      section(
        'Changed',
        changed.length,
        table(
          ['Type', 'Changes'],
          changed.map((type) => [nameOf(type), type.changes?.map(line)]),
          'None.',
        ),
        true,
      ),
      section('Removed', removed.length, names(removed)),
      section('Added', added.length, names(added)),
    ),
  );
}

/**
 * Compares two versions, or matches the names of one to the other.
 * @param {() => unknown} onMapped
 */
export function comparison(onMapped) {
  const [older, newer] = [h('select'), h('select')];
  const result = h('div');
  const diff = async () => fill(result, showDiff(await get(['game', 'diff'], { old: older.value, new: newer.value })));
  const match = async () => {
    const request = { known: older.value, new: newer.value };
    /** @type {{messages: number, pairs: Record<string, string>[], ties: {name: string, candidates: string[]}[]}} */
    const { messages, pairs, ties } = await post(['game', 'match'], request);
    const apply = async () => {
      await post(['game', 'match'], { ...request, apply: true });
      toast(`${request.new} has its names.`);
      await onMapped();
    };
    fill(
      result,
      h(
        'div.stack',
        {},
        h(
          'div.row.spread',
          {},
          `${messages} messages can be named.`,
          messages > 0 && button(`Give ${request.new} these names`, apply, 'primary'),
        ),
        h(
          'div.card.topics',
          {},
          section(
            'Proposed',
            pairs.length,
            table(
              ['Wire name', 'Clear name', 'Evidence'],
              pairs.map(({ wire, name, evidence }) => [wire, name, evidence]),
              'None.',
            ),
          ),
          section(
            'Left unmatched',
            ties.length,
            table(
              ['Message', 'Candidates'],
              ties.map(({ name, candidates }) => [name, candidates.join(' ')]),
              'None.',
            ),
          ),
        ),
      ),
    );
  };
  return {
    element: h(
      'div.stack',
      {},
      h('h3', {}, 'Compare'),
      h(
        'div.row',
        {},
        h('label.row', {}, 'From', older),
        h('label.row', {}, 'to', newer),
        button('Show what changed', diff),
        button('Match names', match),
      ),
      result,
    ),
    /** @param {string[]} names */
    offer(names) {
      for (const [select, usual] of /** @type {const} */ ([
        [older, names.at(-2)],
        [newer, names.at(-1)],
      ])) {
        const chosen = select.dataset.chosen ?? usual;
        select.onchange = () => (select.dataset.chosen = select.value);
        fill(
          select,
          names.map((name) => h('option', { selected: name === chosen }, name)),
        );
      }
    },
  };
}
