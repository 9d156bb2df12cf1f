import { get, getAll, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from '../parts/button.js';
import { ask } from '../parts/dialog.js';
import { downloadBar } from '../parts/download.js';
import { badge, empty, link } from '../parts/elements.js';
import { follow } from '../parts/follow.js';
import { listing } from '../parts/listing.js';
import { toast } from '../parts/toast.js';

/** @typedef {{name: string, version: string, description?: string, installed?: string, update?: boolean, edited?: boolean}} Offer */

/** @param {Offer} offer */
async function install({ name, edited }) {
  const start = async () => {
    const { backup } = await post(['galaxy', 'install'], { name, replace: edited });
    if (backup) toast(`Your changes are kept as ${backup}.`);
  };
  await (edited ? ask(`Install over your own ${name}? A copy of it is kept.`, [], 'Install', start) : start());
}

/**
 * The packages that the index offers, under the library's.
 * @param {AbortSignal} signal
 * @param {() => unknown} onInstalled
 */
export async function galaxySection(signal, onInstalled) {
  /** @type {{settings: {key: string, value?: unknown}[]}} */
  const { settings } = await get(['config']);
  if (!settings.some(({ key, value }) => key === 'galaxy.index' && value)) {
    const element = empty(
      'To install packages from an index, set galaxy.index in the ',
      link(['config'], 'config'),
      '.',
    );
    return { element, refresh: () => {} };
  }
  const { element, refresh } = listing({
    load: () => /** @type {Promise<Offer[]>} */ (getAll('packages', ['galaxy', 'packages'])),
    columns: {
      Package: ({ name }) => h('strong', {}, name),
      Version: ({ version }) => version,
      'What it does': ({ description }) => description,
    },
    actions: (offer) => [
      offer.edited && badge('edited here', 'warn'),
      offer.installed && !offer.update && !offer.edited
        ? badge('installed', 'good')
        : button(offer.update ? 'Update' : 'Install', () => install(offer)),
    ],
    ifEmpty: 'The index has no package.',
  });
  void refresh(); // the page does not wait for another host
  const download = downloadBar();
  follow({ kinds: 'download' }, signal, {
    event: (event) => {
      download.show(event);
      if (event.download?.done) onInstalled();
    },
  });
  return { element: h('div.stack.galaxy', {}, download.element, element), refresh };
}
