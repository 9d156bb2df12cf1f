import { get, put, remove } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { pretty } from '../lib/json.js';
import { button } from '../parts/button.js';
import { badge, failure, heading } from '../parts/elements.js';
import { follow } from '../parts/follow.js';

/**
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} type
 * @property {string} description
 * @property {string} source
 * @property {any} value
 * @property {boolean} [restart]
 * @property {boolean} [pending]
 */

/** @returns {Promise<Setting[]>} */
const readSettings = async () => (await get(['config'])).settings;

/** @type {import('../main.js').View} */
export async function configView(_, signal) {
  const settings = await readSettings();
  const places = new Map(settings.map(({ key }) => [key, h('div')]));
  /** @type {Map<string, string>} */
  const drawn = new Map();
  // Only a setting that changed is drawn again, so that what is being typed in another stays.
  /** @param {Setting[]} all */
  const draw = (all) => {
    for (const setting of all) {
      if (drawn.get(setting.key) !== JSON.stringify(setting))
        places.get(setting.key)?.replaceChildren(settingForm(setting, refresh));
      drawn.set(setting.key, JSON.stringify(setting));
    }
  };
  const refresh = () => readSettings().then(draw, () => {});
  draw(settings);
  follow({ kinds: 'config' }, signal, { opened: refresh, event: refresh });

  const sections = Map.groupBy(settings, ({ key }) => key.split('.')[0]);
  return h(
    'div',
    {},
    heading('Config', 'Saved to config.json in the data folder.'),
    h(
      'div.stack',
      {},
      [...sections].flatMap(([section, members]) => [
        h('h3', {}, section),
        h(
          'div.card.settings',
          {},
          members.map(({ key }) => places.get(key)),
        ),
      ]),
    ),
  );
}

/**
 * @param {Setting} setting
 * @param {() => Promise<void>} refresh
 */
function settingForm(setting, refresh) {
  const { key, description, source, restart, pending } = setting;
  const isFixed = source === 'environment' || source === 'flag';
  const input = control(setting);
  Object.assign(input, { id: key, disabled: isFixed });
  const problem = h('div');
  const save = h('button.primary', { hidden: true }, 'Save');
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      // The server reads any value from text.
      await put(['config', key], {
        value: input instanceof HTMLInputElement && input.type === 'checkbox' ? input.checked : input.value,
      });
      fill(problem);
      save.hidden = true;
      await refresh();
    } catch (error) {
      fill(problem, failure(error));
    }
  };
  return h(
    'form.setting',
    { onsubmit, oninput: () => (save.hidden = false) },
    h(
      'div',
      {},
      h(
        'div.row',
        {},
        h('label.mono', { for: key }, key),
        pending ? badge('waits for a restart', 'warn') : restart && badge('needs a restart', 'type'),
        isFixed && badge(`set by the ${source}`, 'type'),
      ),
      h('small.muted', {}, description),
    ),
    h(
      'div.stack',
      {},
      h(
        'div.item',
        {},
        input,
        save,
        source === 'file' && button('Reset', () => remove(['config'], { key }).then(refresh)),
      ),
      problem,
    ),
  );
}

/** @param {Setting} setting */
function control({ type, value }) {
  switch (type) {
    case 'boolean':
      return h('input', { type: 'checkbox', checked: value });
    case 'secret':
      return h('input', {
        type: 'password',
        autocomplete: 'new-password',
        placeholder: value ? 'Set, and hidden' : 'Not set',
      });
    case 'list':
      return h('textarea.mono', { rows: 1, placeholder: 'None. Put commas between several.' }, value.join(', '));
    case 'object':
      return h('textarea.mono', { rows: 1, spellcheck: 'false' }, pretty(value));
    default:
      return h('input.mono', { value });
  }
}
