import { get, post, put, remove } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { ask, deleteButton, nameQuestion } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { badge, heading } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { listing } from '../parts/listing.js';
import { comparison } from './comparison.js';

/** @typedef {{name: string, active?: boolean, messages: number, unmapped?: number, warnings?: string[], moreWarnings?: number}} Version */

const builtIn = ['starter', 'command-line'];

function addVersion() {
  return ask(
    'Add a version',
    [
      nameQuestion,
      {
        name: 'dump',
        label: 'Definitions',
        type: 'file',
        help: 'A zip, a tar.gz, a descriptor set or one .proto file.',
      },
      { name: 'url', label: 'Or their address', help: 'Its host must be in downloads.allowedHosts.' },
    ],
    'Add',
    ({ name, url }, all) => {
      const [dump] = all('dump');
      if (dump.size > 0) return post(['game', 'versions', name, 'upload'], dump);
      return post(['game', 'versions'], { name, url });
    },
  );
}

/** @param {string} name */
function changeMapping(name) {
  return ask(
    `Names of ${name}`,
    [
      {
        name: 'mapping',
        label: 'Mapping',
        type: 'file',
        help: 'A JSON file. It replaces the mapping that the version has.',
      },
      {
        name: 'request',
        label: "The envelope's field for requests",
        type: 'number',
        help: 'Only if a warning says that it was assumed.',
      },
    ],
    'Save',
    async ({ request }, all) => {
      const [mapping] = all('mapping');
      const members = [
        mapping.size > 0 && `"mapping":${await mapping.text()}`,
        request && `"request":${Number(request)}`,
      ];
      await put(['game', 'versions', name], `{${members.filter(Boolean).join()}}`);
    },
  );
}

/** @param {Version} version */
function warningsOf({ warnings = [], moreWarnings = 0 }) {
  return (
    warnings.length > 0 &&
    h(
      'details.warnings',
      {},
      h('summary', {}, badge(`${warnings.length + moreWarnings} to read`, 'warn')),
      h(
        'ul',
        {},
        warnings.map((warning) => h('li', {}, warning)),
      ),
    )
  );
}

/** @type {import('../main.js').View} */
export async function versionsView(_, signal) {
  const download = downloadBar();
  /** @type {ReturnType<typeof comparison>} */
  const compare = comparison(() => listed.refresh());
  const listed = listing({
    load: async () => {
      /** @type {{versions: Version[]}} */
      const { versions } = await get(['game', 'versions']);
      compare.offer(versions.map(({ name }) => name));
      return versions;
    },
    columns: {
      Version: ({ name, active }) => h('div.row', {}, h('strong', {}, name), active && badge('active', 'good')),
      Messages: ({ messages }) => messages,
      Unmapped: ({ unmapped }) => unmapped ?? 0,
      Warnings: warningsOf,
    },
    actions: ({ name, active }, refresh) => [
      !active && button('Activate', () => post(['game', 'versions', name, 'activate'])),
      !builtIn.includes(name) && button('Mapping', () => changeMapping(name).then(refresh)),
      !builtIn.includes(name) &&
        deleteButton(`the version ${name}`, () => remove(['game', 'versions', name]).then(refresh)),
    ],
    ifEmpty: '',
  });
  await listed.refresh();
  follow({ kinds: 'download,game.version' }, signal, {
    opened: listed.refresh,
    event: (event) => {
      download.show(event);
      if (event.download?.done ?? true) void listed.refresh();
    },
  });
  return h(
    'div',
    {},
    heading(
      'Versions',
      'A connected bot keeps its version until it reconnects.',
      button('Add a version', () => addVersion().then(listed.refresh), 'primary'),
    ),
    h('div.stack', {}, download.element, listed.element, compare.element),
  );
}
