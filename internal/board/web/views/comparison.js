import { get, post } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { badge, options } from '../parts/elements.js';
import { table } from '../parts/table.js';
import { toast } from '../parts/toast.js';

/**
 * @typedef {{path: string, what: string, old?: string, new?: string}} Change
 * @typedef {{name: string, breaking?: boolean, changes?: Change[]}} TypeChange
 */

/**
 * A table that folds away, with its count.
 * @param {string} title
 * @param {string[]} titles
 * @param {import('../parts/table.js').Cells[]} rows
 * @param {{open?: boolean}} [look]
 */
function section(title, titles, rows, { open } = {}) {
  return h(
    'details',
    { open: open && rows.length > 0 },
    h('summary', {}, h('strong', {}, title), h('span.muted', {}, rows.length)),
    h('div.padded', {}, table(titles, rows, 'None.')),
  );
}

/** @param {TypeChange} type */
const nameOf = ({ name, breaking }) => h('div', {}, name, ' ', breaking && badge('breaks a sender', 'error'));

/** @param {Change} change */
const lineOf = (change) =>
  h('p.mono', {}, `${change.path} ${change.what}: ${[change.old, change.new].filter(Boolean).join(' → ')}`);

/** @param {{added: TypeChange[], removed: TypeChange[], changed: TypeChange[], savedMessages: Record<string, string>[], packages?: {name: string, messages: string[]}[], note?: string}} diff */
function showDiff({ added, removed, changed, savedMessages, packages = [], note }) {
  const broken = savedMessages.map(({ title, problems }) => [title, problems]);
  const mentions = packages.map(({ name, messages }) => [name, messages.join(', ')]);
  const changes = changed.map((type) => [nameOf(type), type.changes?.map(lineOf)]);
  /** @param {TypeChange} type */
  const nameAlone = (type) => [nameOf(type)];
  return [
    h('p.notice', {}, note),
    h(
      'div.card.topics',
      {},
      section('Saved messages that no longer pass', ['Title', 'Why'], broken, { open: true }),
      section('Packages that mention what changed', ['Package', 'Messages'], mentions, { open: true }),
      section('Changed', ['Type', 'Changes'], changes, { open: true }),
      section('Removed', ['Type'], removed.map(nameAlone)),
      section('Added', ['Type'], added.map(nameAlone)),
    ),
  ];
}

/**
 * Compares two versions, or matches the names of one to the other.
 * @param {() => unknown} onMapped
 */
export function comparison(onMapped) {
  const [older, newer] = [h('select'), h('select')];
  const result = h('div.stack.comparison');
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
    const proposed = pairs.map(({ wire, name, evidence }) => [wire, name, evidence]);
    const unmatched = ties.map(({ name, candidates }) => [name, candidates.join(' ')]);
    fill(
      result,
      h(
        'div.row.spread',
        {},
        `${messages} messages can be named.`,
        messages > 0 && button(`Give ${request.new} these names`, apply, 'primary'),
      ),
      h(
        'div.card.topics',
        {},
        section('Proposed', ['Wire name', 'Clear name', 'Evidence'], proposed),
        section('Left unmatched', ['Message', 'Candidates'], unmatched),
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
      if (names.join() === [...older.options].map(({ value }) => value).join()) return;
      fill(older, options(names, names.at(-2)));
      fill(newer, options(names, names.at(-1)));
    },
  };
}
