import { call, get, getAll, post, remove, url } from '../lib/api.js';
import { address, badge, empty, failure, fill, h, heading, link, table } from '../lib/dom.js';
import { follow, refreshing } from '../lib/live.js';
import { ask, confirmDelete } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { button, toast } from '../parts/toast.js';

/** @typedef {{name: string, version?: string, description?: string, error?: string}} Package */
/** @typedef {Package & {installed?: string, update?: boolean, edited?: boolean}} Offer */

const firstScript = `const { fields } = await bot.ask('PingRequest', { quiet: true });\nlog('The server answers', fields);\n`;
const nameQuestion = { name: 'name', label: 'Name', required: true };

function create() {
  return ask('New package', [nameQuestion], 'Create', async ({ name }) => {
    const taken = await getAll('packages', ['packages']);
    if (taken.some((other) => other.name === name)) throw new Error(`The package ${name} already exists.`);
    await post(['packages'], { name, files: { 'main.js': firstScript } });
    location.assign(address(['packages', name]));
  });
}

function importZip() {
  return ask(
    'Import a package',
    [
      { name: 'zip', label: 'Zip', type: 'file', required: true },
      { name: 'name', label: 'Name', help: "By default, the zip's." },
    ],
    'Import',
    ({ name }, { zip }) => post(['packages', name || zip.name.replace(/\.zip$/i, ''), 'import'], zip),
  );
}

/** @param {Offer} offer */
async function install({ name, edited }) {
  const start = async () => {
    const { backup } = await post(['galaxy', 'install'], { name, replace: edited });
    if (backup) toast(`Your changes are kept as ${backup}.`);
  };
  await (edited ? ask(`Install over your own ${name}? A copy of it is kept.`, [], 'Install', start) : start());
}

function galaxy() {
  const results = h('div');
  const search = h('input', { type: 'search', 'aria-label': 'Search the index', placeholder: 'Search the index' });
  const load = async () => {
    try {
      /** @type {Offer[]} */
      const offers = await getAll('packages', ['galaxy', 'packages'], { search: search.value });
      const rows = offers.map((offer) => [
        h('strong', {}, offer.name),
        offer.version,
        offer.description,
        h(
          'div.row.end',
          {},
          offer.edited && badge('edited here', 'warn'),
          offer.installed && !offer.update && !offer.edited
            ? badge('installed', 'good')
            : button(offer.update ? 'Update' : 'Install', () => install(offer)),
        ),
      ]);
      fill(results, table(['Package', 'Version', 'What it does', ''], rows, 'The index has no such package.'));
    } catch (error) {
      fill(results, failure(error));
    }
  };
  search.addEventListener('change', load);
  return { element: h('div.stack', {}, search, results), load };
}

/** @type {import('../main.js').View} */
export async function packagesView(_, signal) {
  const list = h('div');
  /** @param {Package} item */
  const row = ({ name, version, description, error }) => [
    h('strong', {}, link(['packages', name], name)),
    version,
    error ? failure(error) : description,
    h(
      'div.row.end',
      {},
      h('a', { href: url(['packages', name, 'export']).href, download: true }, 'Export'),
      button('Copy', () =>
        ask(`Copy ${name}`, [nameQuestion], 'Copy', (copy) => post(['packages', name, 'copy'], copy).then(refresh)),
      ),
      button(
        'Delete',
        () => confirmDelete(`the package ${name}`, () => remove(['packages', name]).then(refresh)),
        'danger',
      ),
    ),
  ];
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(
    list,
    () => getAll('packages', ['packages']),
    (items) => table(['Package', 'Version', 'What it does', ''], items.map(row), 'There is no package yet.'),
  );
  /** @type {{settings: {key: string, value?: unknown}[]}} */
  const { settings } = await get(['config']);
  const index = settings.some(({ key, value }) => key === 'galaxy.index' && value) ? galaxy() : undefined;
  const download = downloadBar();
  void index?.load();
  follow({ kinds: 'download' }, signal, {
    event: (event) => {
      download.show(event);
      if (event.download?.done) void Promise.all([refresh(), index?.load()]);
    },
  });
  const stopAll = async () => {
    const { stopped } = await call('POST', url(['plays', 'stop']));
    toast(stopped.length > 0 ? `Stopped ${stopped.join(', ')}.` : 'No bot was playing.');
  };
  return h(
    'div',
    {},
    heading(
      'Packages',
      'Scripts that bots play. What they send is checked like any other message.',
      button('Stop all', stopAll),
      button('Import', () => importZip().then(refresh)),
      button('New package', create, 'primary'),
    ),
    h(
      'div.stack',
      {},
      list,
      h('h2', {}, 'Galaxy'),
      download.element,
      index?.element ??
        empty('To install packages from an index, set galaxy.index in the ', link(['config'], 'config'), '.'),
    ),
  );
}
