// What a Missive script can use. Missive writes this file for the active version of the game.

/** A message that the bot has received. */
type Heard<N extends EventName> = N extends N ? { name: N; kind: string; uid?: number; fields: Received[N] } : never;

interface Actor {
  id: string;
  name?: string;
  cell: number;
  /** For a group of monsters, the kind that leads it. */
  monster?: number;
}

interface BotState {
  name: string;
  state: 'offline' | 'connecting' | 'connected' | 'in-game';
  character?: string;
  characterId?: string;
  map?: string;
  cell?: number;
  /** The others on the map. */
  actors: Actor[];
  obstacles: number[];
  fighting: boolean;
  /** The name of its fight profile. */
  profile?: string;
}

declare const bot: {
  /** Checks a message and sends it. A wrong one throws, with `problems`, and nothing is sent. */
  send<N extends RequestName>(name: N, fields?: Sent[N]): void;
  /** Sends a message and gives the first of the expected replies: by default, its likely ones. `timeout` is in milliseconds. */
  ask<N extends RequestName, R extends EventName>(
    name: N,
    fields?: Sent[N],
    expect?: R | R[],
    options?: { timeout?: number },
  ): Promise<Heard<R>>;
  /** Gives the next of some messages that `where` accepts. `timeout` is in milliseconds. */
  waitFor<R extends EventName>(
    names: R | R[],
    options?: { timeout?: number; where?: (message: Heard<R>) => boolean },
  ): Promise<Heard<R>>;
  /** Calls `hear` for each of some messages, until the function returned is called. The play goes on meanwhile. */
  on<R extends EventName>(names: R | R[], hear: (message: Heard<R>) => unknown): () => void;
  /** Walks to a cell of the map, and gives the path. */
  move(cell: number): Promise<number[]>;
  /** What is known of the bot now. */
  readonly state: BotState;
};

declare const gameData: {
  /** Runs one SELECT, with a parameter for each `?`, and gives the rows as objects. */
  query(sql: string, ...params: (string | number | bigint | boolean | null)[]): Promise<Record<string, any>[]>;
};

/** What the play was given, with the defaults of the manifest. */
declare const settings: Record<string, any>;
declare function sleep(milliseconds: number): Promise<void>;
/** Writes a line of the play's output. */
declare function log(...values: unknown[]): void;
declare const console: Record<'log' | 'info' | 'warn' | 'error', typeof log>;
