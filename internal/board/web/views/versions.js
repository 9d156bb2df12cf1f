import { get, post, put, remove } from '../lib/api.js';
import { badge, h, heading, table } from '../lib/dom.js';
import { follow, refreshing } from '../lib/live.js';
import { ask, confirmDelete } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { button } from '../parts/toast.js';
import { comparison } from './comparison.js';

/** @typedef {{name: string, active?: boolean, messages: number, unmapped?: number, warnings?: string[], moreWarnings?: number}} Version */

const builtIn = ['starter', 'command-line'];

function addVersion() {
  return ask(
    'Add a version',
    [
      { name: 'name', label: 'Name', required: true },
      {
        name: 'dump',
        label: 'Definitions',
        type: 'file',
        help: 'A zip, a tar.gz, a descriptor set or one .proto file.',
      },
      { name: 'url', label: 'Or their address', help: 'Its host must be in downloads.allowedHosts.' },
    ],
    'Add',
    ({ name, url }, { dump }) => {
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
    async ({ request }, { mapping }) => {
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
  const list = h('div');
  const download = downloadBar();
  const compare = comparison(() => refresh());
  /** @param {{versions: Version[]}} answer */
  const render = ({ versions }) => {
    compare.offer(versions.map(({ name }) => name));
    return table(
      ['Version', 'Messages', 'Unmapped', 'Warnings', ''],
      versions.map((version) => [
        h('div.row', {}, h('strong', {}, version.name), version.active && badge('active', 'good')),
        version.messages,
        version.unmapped ?? 0,
        warningsOf(version),
        h(
          'div.row.end',
          {},
          !version.active && button('Activate', () => post(['game', 'versions', version.name, 'activate'])),
          !builtIn.includes(version.name) && [
            button('Mapping', () => changeMapping(version.name).then(refresh)),
            button(
              'Delete',
              () => confirmDelete(version.name, () => remove(['game', 'versions', version.name]).then(refresh)),
              'danger',
            ),
          ],
        ),
      ]),
      '',
    );
  };
  /** @type {() => Promise<void>} */
  const refresh = await refreshing(list, () => get(['game', 'versions']), render);
  follow({ kinds: 'download,game.version' }, signal, {
    opened: refresh,
    event: (event) => {
      download.show(event);
      if (event.download?.done ?? true) void refresh();
    },
  });
  return h(
    'div',
    {},
    heading(
      'Versions',
      'A connected bot keeps its version until it reconnects.',
      button('Add a version', () => addVersion().then(refresh), 'primary'),
    ),
    h('div.stack', {}, download.element, list, compare.element),
  );
}
