import { h } from '../lib/dom.js';
import { jsonBlock, textBlock } from './code.js';
import { badge, failure, link } from './elements.js';

/** @import { Decoded } from '../lib/types.js' */

/**
 * What a decoded message holds.
 * @param {Decoded} message
 */
export function decodedBody({ fields, payloadHex, raw, names, error }) {
  return h(
    'div.stack',
    {},
    error && failure(error),
    fields ? jsonBlock(fields, names) : textBlock(payloadHex || 'No payload.'),
    raw && jsonBlock(raw),
  );
}

/**
 * A decoded message under its name.
 * @param {Decoded} message
 */
export function decodedCard(message) {
  const name = message.fields ? link(['catalogue', message.name], message.name) : message.name;
  return h('section.stack', {}, h('div.row', {}, h('h3', {}, name), badge(message.kind)), decodedBody(message));
}
