import { getAll, post, put, remove } from '../lib/api.js';
import { h, heading, table } from '../lib/dom.js';
import { refreshing } from '../lib/live.js';
import { ask, confirmDelete } from '../parts/dialog.js';
import { button } from '../parts/toast.js';

/** @typedef {{spell?: number, target: string, mostPerTurn: number}} Spell */
/** @typedef {{name: string, spells: Spell[]}} Profile */

const route = 'fight-profiles';
const targets = ['nearest-enemy', 'weakest-enemy', 'self'];

/** @param {Spell[]} spells */
function spellsEditor(spells) {
  const rows = h('div.stack');
  /** @param {Spell} spell */
  const addRow = ({ spell, target, mostPerTurn }) => {
    /** @type {HTMLElement} */
    const row = h(
      'div.spell',
      {},
      h('label.stacked', {}, 'Spell id', h('input', { type: 'number', min: 0, value: spell, required: true })),
      h(
        'label.stacked',
        {},
        'Target',
        h(
          'select',
          {},
          targets.map((value) => h('option', { value, selected: value === target }, value.replace('-', ' '))),
        ),
      ),
      h('label.stacked', {}, 'Most a turn', h('input', { type: 'number', min: 1, max: 20, value: mostPerTurn })),
      button('Up', () => row.previousElementSibling?.before(row)),
      button('Remove', () => row.remove()),
    );
    rows.append(row);
  };
  const addEmpty = () => addRow({ target: targets[0], mostPerTurn: 1 });
  if (spells.length === 0) addEmpty();
  spells.forEach(addRow);
  const read = () =>
    [...rows.children].map((row) => {
      const [spell, most] = [...row.querySelectorAll('input')].map((input) => Number(input.value));
      return { spell, target: row.querySelector('select')?.value, mostPerTurn: most || 1 };
    });
  return { element: h('div.stack', {}, rows, h('div', {}, button('Add a spell', addEmpty))), read };
}

/** @param {Profile} [profile] */
function edit(profile) {
  const { element, read } = spellsEditor(profile?.spells ?? []);
  if (profile)
    return ask(`Change ${profile.name}`, [element], 'Save', () => put([route, profile.name], { spells: read() }));
  return ask('New fight profile', [{ name: 'name', label: 'Name', required: true }, element], 'Add', ({ name }) =>
    post([route], { name, spells: read() }),
  );
}

/** @type {import('../main.js').View} */
export async function profilesView() {
  const list = h('div');
  /** @param {Profile} profile */
  const row = (profile) => [
    h('strong', {}, profile.name),
    profile.spells.map(({ spell, target, mostPerTurn }) =>
      h('div', {}, `${mostPerTurn} × ${spell} on ${target.replace('-', ' ')}`),
    ),
    h(
      'div.row.end',
      {},
      button('Change', () => edit(profile).then(refresh)),
      button(
        'Delete',
        () => confirmDelete(`the profile ${profile.name}`, () => remove([route, profile.name]).then(refresh)),
        'danger',
      ),
    ),
  ];
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(
    list,
    () => getAll('profiles', [route]),
    (profiles) => table(['Name', 'Each turn, in order', ''], profiles.map(row), 'There is no fight profile yet.'),
  );
  return h(
    'div',
    {},
    heading(
      'Fight profiles',
      "A bot with a profile readies up, casts on its turn and ends it. Choose one in the bot's Play tab.",
      button('New fight profile', () => edit().then(refresh), 'primary'),
    ),
    list,
  );
}
