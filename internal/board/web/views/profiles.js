import { h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { recordsPage } from '../parts/records.js';

/** @typedef {{spell?: number, target: string, mostPerTurn: number}} Spell */
/** @typedef {{name: string, spells: Spell[]}} Profile */

const targets = ['nearest-enemy', 'weakest-enemy', 'self'];

/** @param {Spell[]} spells */
function spellsEditor(spells) {
  const rows = h('div.stack');
  /** @param {Spell} spell */
  const addRow = ({ spell, target, mostPerTurn }) => {
    const choices = targets.map((value) => h('option', { value, selected: value === target }, value.replace('-', ' ')));
    /** @type {HTMLElement} */
    const row = h(
      'div.spell',
      {},
      h(
        'label.stacked',
        {},
        'Spell id',
        h('input', { name: 'spell', type: 'number', min: 0, value: spell, required: true }),
      ),
      h('label.stacked', {}, 'Target', h('select', { name: 'target' }, choices)),
      h(
        'label.stacked',
        {},
        'Most a turn',
        h('input', { name: 'most', type: 'number', min: 1, max: 20, value: mostPerTurn }),
      ),
      button('Up', () => row.previousElementSibling?.before(row)),
      button('Remove', () => row.remove()),
    );
    rows.append(row);
  };
  const addEmpty = () => addRow({ target: targets[0], mostPerTurn: 1 });
  if (spells.length === 0) addEmpty();
  spells.forEach(addRow);
  return h('div.stack', {}, rows, h('div', {}, button('Add a spell', addEmpty)));
}

/** @type {import('../parts/records.js').RecordKind<Profile>} */
const profiles = {
  list: 'profiles',
  route: 'fight-profiles',
  title: 'Fight profiles',
  one: 'fight profile',
  about: "A bot with a profile readies up, casts on its turn and ends it. Choose one in the bot's Play tab.",
  columns: {
    'Each turn, in order': ({ spells }) =>
      spells.map(({ spell, target, mostPerTurn }) =>
        h('div', {}, `${mostPerTurn} × ${spell} on ${target.replace('-', ' ')}`),
      ),
  },
  questions: async (profile) => [spellsEditor(profile?.spells ?? [])],
  body: ({ name }, all) => ({
    name,
    spells: all('spell').map((spell, i) => ({
      spell: Number(spell),
      target: all('target')[i],
      mostPerTurn: Number(all('most')[i]) || 1,
    })),
  }),
};

/** @type {import('../main.js').View} */
export const profilesView = () => recordsPage(profiles);
