// What a script sees, built on one function of the host. globals.d.ts describes it.
// The host trusts none of this: it checks each call as it would anyone's.

/** @typedef {{name: string, fields?: any}} Heard */
/** @typedef {{error?: string, details?: object, value?: any}} Result */

(() => {
  const scope = /** @type {any} */ (globalThis);
  /** @type {(call: string, json: string) => string} */
  const host = scope.missiveHost;

  /** @type {Map<number, (result: Result) => void>} */
  const pending = new Map();
  /** @type {Set<{names: string[], hear: (message: Heard) => unknown}>} */
  const listeners = new Set();
  /** @type {Map<unknown, unknown>} */
  const uncaught = new Map();
  let finished = false;

  // JSON.stringify would turn these into null, or drop them, and a message would go out without them.
  /** @type {(key: string, value: unknown) => unknown} */
  const exact = (key, value) => {
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (value instanceof Promise) throw new TypeError(`${key} is a promise; await it`);
    if (typeof value === 'function' || typeof value === 'symbol' || value instanceof Map || value instanceof Set)
      throw new TypeError(`${key} is no JSON value`);
    return value;
  };

  /** @param {Result} result */
  const unwrap = ({ error, details, value }, failure = new Error()) => {
    if (error) throw Object.assign(failure, details, { message: error });
    return value;
  };

  /** @type {(name: string, args: object) => any} */
  const call = (name, args) => unwrap(JSON.parse(host(name, JSON.stringify(args, exact))));

  /**
   * Begins something that ends later. A refusal is thrown at once.
   * @type {(name: string, args: object) => Promise<any> & {id: number}}
   */
  const begin = (name, args) => {
    const id = call(name, args);
    const failure = new Error(); // made here, so that it has the caller's line
    const result = new Promise((resolve) => pending.set(id, resolve));
    return Object.assign(
      result.then((outcome) => unwrap(outcome, failure)),
      { id },
    );
  };

  /** @param {string | string[]} names */
  const namesOf = (names) => {
    if ([names].flat().some((name) => typeof name !== 'string'))
      throw new TypeError('give the name of a message to wait for, or a list of names; options come after that');
    return [names].flat();
  };

  /** @type {(names: string | string[], hear: (message: Heard) => unknown) => () => void} */
  const on = (names, hear) => {
    if (typeof hear !== 'function') throw new TypeError('bot.on needs a function to call');
    const listener = { names: call('listen', { names: namesOf(names) }), hear };
    listeners.add(listener);
    return () => void (listeners.delete(listener) && call('unlisten', { names: listener.names }));
  };

  /** @type {(call: string, options: any, ...known: string[]) => {timeout?: number, where?: (message: Heard) => unknown}} */
  const optionsOf = (call, options = {}, ...known) => {
    if (typeof options !== 'object' || Object.keys(options).some((key) => !known.includes(key)))
      throw new TypeError(`the options of ${call} are {${known.join(', ')}}`);
    return options;
  };

  /** @type {(names: string | string[], options?: object) => Promise<Heard>} */
  const waitFor = (names, options) => {
    const { timeout, where = () => true } = optionsOf('bot.waitFor', options, 'timeout', 'where');
    /** @type {PromiseWithResolvers<Heard>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    const deadline = begin('deadline', { names: namesOf(names), timeout });
    const stop = on(names, (message) => {
      try {
        const fits = where(message);
        if (fits instanceof Promise) throw new TypeError('where cannot be async');
        if (!fits) return;
        resolve(message);
      } catch (error) {
        reject(error);
      }
      stop();
      call('cancel', { id: deadline.id });
      pending.delete(deadline.id);
    });
    deadline.catch((error) => {
      stop();
      reject(error);
    });
    return promise;
  };

  /** @type {(key: string, part: unknown) => unknown} */
  const readable = (_, part) => {
    if (part instanceof Map || part instanceof Set) return [...part];
    return typeof part === 'bigint' || part instanceof Error ? String(part) : part;
  };

  /** @param {unknown} value */
  const show = (value) => {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value, readable);
    } catch {
      return '[an object that holds itself]';
    }
  };

  /** @param {unknown[]} values */
  const log = (...values) => void call('log', { text: values.map(show).join(' ').toWellFormed() });

  const noTimers = () => {
    throw new TypeError('there are no timers; use await sleep(milliseconds)');
  };

  Object.assign(scope, {
    bot: {
      /** @type {(name: string, fields?: object) => void} */
      send: (name, fields) => void call('send', { name, fields }),
      /** @type {(name: string, fields?: object, expect?: string | string[], options?: {timeout?: number}) => Promise<Heard>} */
      ask: (name, fields, expect = [], options) =>
        begin('ask', { name, fields, names: namesOf(expect), ...optionsOf('bot.ask', options, 'timeout') }),
      /** @param {number} cell */
      move: (cell) => begin('move', { cell }),
      get state() {
        return { actors: [], obstacles: [], fighting: false, ...call('state', {}) };
      },
      on,
      waitFor,
    },
    gameData: {
      /** @type {(sql: string, ...params: unknown[]) => Promise<object[]>} */
      query: (sql, ...params) =>
        begin('query', { text: sql, params }).then(
          (/** @type {{columns: string[], rows: unknown[][]}} */ { columns, rows }) =>
            rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]]))),
        ),
    },
    /** @param {number} timeout */
    sleep: (timeout) => {
      if (!Number.isFinite(timeout)) throw new TypeError(`sleep takes a number of milliseconds, not ${show(timeout)}`);
      return begin('sleep', { timeout });
    },
    setTimeout: noTimers,
    setInterval: noTimers,
    settings: call('settings', {}),
    log,
    console: { log, info: log, warn: log, error: log },

    // What the host calls.
    missiveStart: (/** @type {string} */ main) => void import(main).then(() => (finished = true)),
    missiveSettle: (/** @type {number} */ id, /** @type {string} */ json) => {
      pending.get(id)?.(JSON.parse(json));
      pending.delete(id);
    },
    missiveHear: (/** @type {string} */ json) => {
      const message = JSON.parse(json);
      for (const listener of [...listeners])
        if (listeners.has(listener) && listener.names.includes(message.name)) listener.hear(message);
    },
    missiveRejected: (/** @type {unknown} */ promise, /** @type {unknown} */ why) => uncaught.set(promise, why),
    missiveCaught: (/** @type {unknown} */ promise) => uncaught.delete(promise),
    missiveFinished: () => {
      for (const why of uncaught.values()) throw why instanceof Error ? why : new Error(show(why));
      return finished;
    },
  });
})();
