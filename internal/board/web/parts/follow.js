import { get, url } from '../lib/api.js';
import { parse } from '../lib/json.js';
import { toast } from './toast.js';

/** @import { LogEvent } from '../lib/types.js' */

/**
 * @typedef {object} Listener
 * @property {(event: LogEvent) => void} event
 * @property {() => void} [opened] Called at each connection, when anything may have changed.
 * @property {(gap: {missed: number, restarted: boolean}) => void} [gap]
 */

const retryMillis = 1000;

/**
 * Follows the event stream until the signal aborts, and takes it up again where it broke.
 * A browser allows six connections to one server over all its tabs. So a view opens at most one, and a hidden tab polls.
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
  let timer = 0;
  const poll = async () => {
    const page = await get(['events'], { ...query, after, wait: 0, limit: 5000 }).catch(() => {});
    if (page) {
      after = page.next;
      if (page.missed > 0 || page.restarted) listener.gap?.(page);
      for (const event of page.events) listener.event(event);
    }
    timer = setTimeout(open, retryMillis);
  };
  const open = () => {
    [source, timer] = [undefined, 0];
    if (signal.aborted) return;
    if (document.hidden) return void poll();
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
      timer = setTimeout(open, retryMillis);
    };
  };
  const reopen = () => {
    if (!source && !timer) return; // a poll is under way, and goes on by itself
    source?.close();
    clearTimeout(timer);
    open();
  };
  document.addEventListener('visibilitychange', reopen, { signal });
  signal.addEventListener('abort', () => {
    source?.close();
    warning?.remove();
  });
  open();
}
