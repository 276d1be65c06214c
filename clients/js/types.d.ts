/** The bytes of a file, or where they are: a URL, or in Node a path too. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView;

/** A whole number below 2^64. As a number it is at most `Number.MAX_SAFE_INTEGER`. */
export type Seed = number | bigint | string;

/** All that one seat may know. The game's page lists its fields, and an export has its JSON Schema. */
export type View = Record<string, any>;

type Plain = string | number | boolean;

/**
 * Rule options as `trashgym games GAME` lists them, like `{ players: 3, wilds: ["J", "Q"] }`.
 * They may be nested as in a config file: `{ paper: { count: 1 } }`. An empty list is "none".
 */
export interface Rules {
  [option: string]: Plain | (Plain | Plain[] | Record<string, Plain>)[] | Rules;
}

/** A legal action. */
export interface Move {
  action: number;
  name: string;
  /** The move in a player's words. */
  text: string;
}

/** The move that a policy drew. */
export interface Decision extends Move {
  /** The chance that each action of the game had. An illegal one has exactly 0. */
  probabilities: number[];
  /** The final reward that the policy expects for the seat. */
  value: number;
}

/** What a policy is, and how it plays. */
export interface PolicyInfo {
  game: string;
  layout_version: number;
  /** The rules as they were typed for training; empty if it trained on a mix. */
  rules: Record<string, string>;
  /** Every table that it trained on. */
  tables: Record<string, string>[];
  hidden: number[];
  steps: number;
  seed: string;
  program_version: string;
  /** What its logits were divided by after training. The weights hold that already. */
  published_temperature: number;
  temperature: number;
  random_share: number;
  slack: number;
  strength: number;
}

export interface PolicyOptions {
  /** The default is "hard", its full strength. */
  level?: "easy" | "medium" | "hard";
  /** In place of a level: from 0, as weak as random play, to 1, the policy itself. */
  strength?: number;
  /** At 1, the default, it plays as trained. At 0 it always takes its favourite. */
  temperature?: number;
}

export interface Policy {
  readonly info: PolicyInfo;
  /** The name of each action of the game. */
  readonly actions: readonly string[];
  /** Draws a move; a seed fixes the draw. It throws, naming the field, if no table could give the view. */
  act(view: View, options?: { seed?: Seed }): Decision;
  /** Returns the inputs of the exported ONNX model. */
  encode(view: View): { observation: Float32Array; mask: boolean[] };
  /** Gives back its memory now, rather than when it is collected. */
  free(): void;
}

/** Something that happened, as one seat saw it. */
export interface GameEvent {
  kind: string;
  /** Whom it is about, or -1. */
  seat: number;
  text: string;
}

/** How a game ended. The lists go by seat. */
export interface Result {
  rewards: number[];
  shares: number[];
  turns: number;
}

export interface TableOptions {
  rules?: Rules;
  /** Fixes all chance in the game. The default is a random one. */
  seed?: Seed;
}

/** A game in play. It makes forced moves itself, so it can be over as soon as it is dealt. */
export interface Table {
  readonly game: string;
  readonly players: number;
  /** The team of each seat, or null if every seat is alone. */
  readonly teams: readonly number[] | null;
  /** Every option with its value in force. */
  readonly rules: Record<string, string>;
  readonly status: "running" | "finished" | "truncated";
  /** Who decides now, or -1 once the game is over. */
  readonly seat: number;
  /** The moves open to that seat. */
  readonly legal: readonly Move[];
  /** It is null while the game is running. */
  readonly result: Result | null;
  /** Takes an action, and plays on to the next decision. For an illegal one it throws, and changes nothing. */
  step(action: number): void;
  /** Deals a new game. */
  reset(seed?: Seed): void;
  /** Returns what a seat knows now. */
  view(seat: number): View;
  /** Draws that view as text. */
  text(seat: number): string;
  /** Returns all that a seat has seen happen in this game. */
  events(seat: number): GameEvent[];
  /** Gives back its memory now, rather than when it is collected. */
  free(): void;
}

/** Loads a policy file. */
export function loadPolicy(source: Source, options?: PolicyOptions): Promise<Policy>;

/** Deals a game, such as "trash" or "war", or your own in a package that was built from it. */
export function newTable(game: string, options?: TableOptions): Promise<Table>;

/**
 * Starts the WebAssembly module, unless it is running. The other functions do so themselves, so call
 * this first only if `trashgym.wasm` is not in the package's `dist` folder, or to load it early.
 * A source that comes too late gets a warning on the console.
 */
export function init(wasm?: Source): Promise<void>;
