import { get, url } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { pretty } from '../lib/json.js';
import { copyable } from '../parts/code.js';
import { failure, heading, link } from '../parts/elements.js';
import { table } from '../parts/table.js';
import { tabs } from '../parts/tabs.js';

/** @typedef {{name: string, description: string, groups?: string[], hidden?: string}} Tool */

/** @type {import('../main.js').View} */
export async function assistantsView() {
  const [runtime, { tools }] = await Promise.all([get(['runtime']), get(['runtime', 'tools'])]);
  const top = heading('Assistants', 'They use the same operations as this page, within the limits that you set.');
  if (runtime.mcp.error)
    return h(
      'div.stack',
      {},
      top,
      failure(`The endpoint is off: ${runtime.mcp.error}`),
      link(['config'], 'Open the settings'),
    );

  const endpoint = new URL('../mcp', url([])).href;
  const clients = tabs('Assistant', {
    'Claude Code': copyable('In a terminal', `claude mcp add --transport http missive ${endpoint}`),
    'Claude Desktop': copyable(
      'claude_desktop_config.json',
      pretty({
        mcpServers: {
          missive: {
            command: '/full/path/to/missive',
            args: ['stdio', '--server', runtime.url, '--data', runtime.data],
          },
        },
      }),
    ),
    Cursor: copyable('.cursor/mcp.json', pretty({ mcpServers: { missive: { url: endpoint } } })),
    'VS Code': copyable('.vscode/mcp.json', pretty({ servers: { missive: { type: 'http', url: endpoint } } })),
    Codex: copyable('~/.codex/config.toml', `[mcp_servers.missive]\nurl = "${endpoint}"`),
  });
  /** @type {(list: Tool[], last: (tool: Tool) => string | undefined) => import('../lib/dom.js').Child[][]} */
  const rows = (list, last) =>
    list.map((tool) => [h('span.mono.unbroken', {}, tool.name), tool.groups?.join(', '), last(tool)]);
  const { true: hidden = [], false: offered = [] } = Object.groupBy(/** @type {Tool[]} */ (tools), (tool) =>
    String(Boolean(tool.hidden)),
  );
  return h(
    'div',
    {},
    top,
    h(
      'div.stack',
      {},
      h(
        'div.card.padded.stack',
        {},
        clients.element,
        h(
          'small.muted',
          {},
          'With server.token set, also have the assistant send Authorization: Bearer and the token.',
        ),
      ),
      h('h3', {}, `Not offered (${hidden.length})`),
      table(
        ['Action', 'Groups', 'Why'],
        rows(hidden, (tool) => tool.hidden),
        'Every action is offered.',
      ),
      h('h3', {}, `Offered (${offered.length})`),
      table(
        ['Tool', 'Groups', 'What it does'],
        rows(offered, (tool) => tool.description),
        'No tool is offered.',
      ),
    ),
  );
}
