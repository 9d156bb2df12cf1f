import { url } from '../lib/api.js';
import { pretty } from '../lib/json.js';
import { copyable } from './code.js';

/**
 * Quotes text for a POSIX shell.
 * @param {string} text
 */
function quote(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * The other ways to send what the page would send.
 * @param {string} bot
 * @param {object} body
 */
export function commands(bot, body) {
  const server = url([]).href.replace(/\/api\/$/, '');
  const toolArguments = { name: bot, body };
  return [
    copyable(
      'curl',
      `curl ${quote(url(['bots', bot, 'message']).href)} -H 'Content-Type: application/json' --data-raw ${quote(JSON.stringify(body))}`,
    ),
    copyable(
      'missive call',
      `missive call --server ${quote(server)} post-bot-message ${quote(JSON.stringify(toolArguments))}`,
    ),
    copyable('Tool call', pretty({ name: 'post-bot-message', arguments: toolArguments })),
  ];
}
