import { get, post } from '../lib/api.js';
import { parseOr } from '../lib/json.js';
import { ask } from './dialog.js';

/** @typedef {{type?: string, default?: unknown, description?: string}} Property */

/**
 * Asks for a package's settings, and for a bot if there is a choice, and plays it.
 * @param {string} name
 * @param {string[]} bots
 */
export async function askAndPlay(name, bots) {
  /** @type {[string, Property][]} */
  const properties = Object.entries((await get(['packages', name], { file: 'main.js' })).settings?.properties ?? {});
  /** @param {Record<string, string>} answers */
  const play = ({ bot = bots[0], ...answers }) => {
    const settings = properties.flatMap(([key, { type }]) => {
      const text = answers[`.${key}`];
      // Of text that is not JSON, the server says what it should be.
      return text === '' ? [] : [[key, type === 'string' ? text : parseOr(text, text)]];
    });
    return post(['bots', bot, 'play'], { package: name, settings: Object.fromEntries(settings) });
  };
  /** @type {import('./dialog.js').Question[]} */
  const questions = properties.map(([key, property]) => ({
    name: `.${key}`,
    label: key,
    help: property.description,
    value: typeof property.default === 'string' ? property.default : JSON.stringify(property.default),
  }));
  if (bots.length !== 1) questions.unshift({ name: 'bot', label: 'Bot', choices: bots, required: true });
  await (questions.length > 0 ? ask(`Play ${name}`, questions, 'Play', play) : play({}));
}
