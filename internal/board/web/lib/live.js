import { toast } from '../parts/toast.js';
import { url } from './api.js';
import { parse } from './json.js';

/** @import { LogEvent } from './types.js' */

/**
 * @typedef {object} Listener
 * @property {(event: LogEvent) => void} event
 * @property {() => void} [opened] Called at each connection, when anything may have changed.
 * @property {(gap: {missed: number, restarted: boolean}) => void} [gap]
 */

const retryMillis = 1000;

/**
 * Follows the event stream until the signal aborts, and takes it up again where it broke.
 * A browser allows few connections to one server, so a view opens at most one.
 * @param {Record<string, string>} query
 * @param {AbortSignal} signal
 * @param {Listener} listener
 */
export function follow(query, signal, listener) {
  let after = query.after;
  /** @type {EventSource | undefined} */
  let source;
  /** @type {HTMLElement | undefined} */
  let warning;
  const open = () => {
    if (signal.aborted) return;
    source = new EventSource(url(['events', 'stream'], { ...query, after }));
    source.onopen = () => {
      warning = void warning?.remove();
      listener.opened?.();
    };
    source.onmessage = (message) => {
      after = message.lastEventId;
      listener.event(parse(message.data));
    };
    source.addEventListener('gap', (message) => listener.gap?.(parse(message.data)));
    source.onerror = () => {
      source?.close();
      warning ??= toast('The connection to Missive is lost. Trying again…', { stays: true });
      setTimeout(open, retryMillis);
    };
  };
  signal.addEventListener('abort', () => {
    source?.close();
    warning?.remove();
  });
  open();
}

/**
 * Returns a function that runs work soon: never twice at once, at most once a pause, and always once after the last call.
 * @param {() => unknown} work
 * @param {number} [pauseMillis]
 */
export function coalesce(work, pauseMillis = 100) {
  let running = false;
  let wanted = false;
  let rested = Promise.resolve();
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        await rested;
        wanted = false;
        await work();
        rested = new Promise((resolve) => setTimeout(resolve, pauseMillis));
      }
    } finally {
      running = false;
    }
  };
}

/**
 * Fills an element from some data, and returns a function that does so again. The element is left alone when the data
 * is the same, so that no click or focus is lost, and when it cannot be read.
 * @template Data
 * @param {Element} element
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Node} render
 */
export async function refreshing(element, load, render) {
  let shown = '';
  const draw = async () => {
    const data = await load();
    if (shown !== JSON.stringify(data)) element.replaceChildren(render(data));
    shown = JSON.stringify(data);
  };
  await draw();
  return coalesce(() => draw().catch(() => {}));
}
