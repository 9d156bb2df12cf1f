import { getAll, namesOf, post, remove, url } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { ask, deleteButton, nameQuestion } from '../parts/dialog.js';
import { address, failure, heading, link } from '../parts/elements.js';
import { listing } from '../parts/listing.js';
import { toast } from '../parts/toast.js';
import { galaxySection } from './galaxy.js';

/** @typedef {{name: string, version?: string, description?: string, error?: string}} Package */

const firstScript = `const { fields } = await bot.ask('PingRequest', { quiet: true });\nlog('The server answers', fields);\n`;

function create() {
  return ask('New package', [nameQuestion], 'Create', async ({ name }) => {
    if ((await namesOf('packages')).includes(name)) throw new Error(`The package ${name} already exists.`);
    await post(['packages'], { name, files: { 'main.js': firstScript } });
    location.assign(address(['packages', name]));
  });
}

function importZip() {
  /** @type {(stem: string) => string} Without a version, or the number that a browser gives a second download. */
  const suggestName = (stem) => stem.replace(/(-\d+\.\d+\.\d+)?( \(\d+\))?$/, '').replace(/[^\p{L}\p{N}._-]+/gu, '-');
  return ask(
    'Import a package',
    [
      { name: 'zip', label: 'Zip', type: 'file', required: true, suggestName },
      nameQuestion,
      { name: 'replace', label: 'Replace a package of that name', type: 'checkbox' },
    ],
    'Import',
    ({ name, replace }, all) => post(['packages', name, 'import'], all('zip')[0], { replace: Boolean(replace) }),
  );
}

async function stopAll() {
  const { stopped } = await post(['plays', 'stop']);
  toast(stopped.length > 0 ? `Stopped ${stopped.join(', ')}.` : 'No bot was playing.');
}

/** @type {import('../main.js').View} */
export async function packagesView(_, signal) {
  /** @type {() => Promise<void>} What Galaxy shows as installed follows the library. */
  const refresh = () => {
    void galaxy.refresh();
    return library.refresh();
  };
  const library = listing({
    load: () => /** @type {Promise<Package[]>} */ (getAll('packages', ['packages'])),
    columns: {
      Package: ({ name }) => link(['packages', name], name),
      Version: ({ version }) => version,
      'What it does': ({ description, error }) => (error ? failure(error) : description),
    },
    actions: ({ name }) => [
      h('a', { href: url(['packages', name, 'export']).href, download: true }, 'Export'),
      button('Copy', () =>
        ask(`Copy ${name}`, [nameQuestion], 'Copy', (copy) => post(['packages', name, 'copy'], copy).then(refresh)),
      ),
      deleteButton(`the package ${name}`, () => remove(['packages', name]).then(refresh)),
    ],
    ifEmpty: 'There is no package yet.',
  });
  const [galaxy] = await Promise.all([galaxySection(signal, refresh), library.refresh()]);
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
    h('div.stack', {}, library.element, h('h2', {}, 'Galaxy'), galaxy.element),
  );
}
