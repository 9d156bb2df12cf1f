import { fill, h } from '../lib/dom.js';
import { failure } from './elements.js';

/** Shows how a download is going, from its events. */
export function downloadBar() {
  const element = h('div', { role: 'status' });
  /** @param {import('../lib/types.js').LogEvent} event */
  const show = ({ download, error }) => {
    if (!download) return;
    const { name, bytes, total, done } = download;
    if (done) fill(element, error && failure(`${name}: ${error}`));
    else
      fill(
        element,
        h(
          'label.row',
          {},
          `Loading ${name}`,
          h('progress', { max: total, value: total && bytes }),
          `${bytes >> 10} KB`,
        ),
      );
  };
  return { element, show };
}
