import { post } from '../lib/api.js';
import { button } from './button.js';

/** @import { Bot } from '../lib/types.js' */

/** @param {Bot} bot */
export function connectButton({ name, state }) {
  return state === 'offline'
    ? button('Connect', () => post(['bots', name, 'connect']), 'primary')
    : button('Disconnect', () => post(['bots', name, 'disconnect']));
}

/** @param {Bot} bot */
export function routeOf({ address, account, proxy }) {
  return `${account ? `account ${account}` : address}${proxy ? `, through ${proxy}` : ''}`;
}

/**
 * Why a bot is not connected.
 * @param {Bot} bot
 */
export function troubleOf({ state, lastError }) {
  return state === 'offline' || state === 'connecting' ? lastError : undefined;
}
