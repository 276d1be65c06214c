// Switches off the work of boardgame.io that training has no use for. A game plays out as it did.

/**
 * @typedef {import("./decision.js").Game} Game
 * @typedef {import("./decision.js").State} State
 */

/** Call this before the engine is loaded. In production it does not check after each hook that G is JSON. */
export function tuneProcess() {
  process.env = { ...process.env, NODE_ENV: "production" }; // the real one is a system call at each reading
}

/** What the engine's stand-in for a missing hook returns. */
const IDLE = {
  onBegin: (/** @type {State} */ state) => state.G,
  onMove: (/** @type {State} */ state) => state.G,
  onEnd: (/** @type {State} */ state) => state.G,
  endIf: () => undefined,
};

/**
 * Returns a game as the engine runs it, with no undo.
 * @param {import("./decision.js").Engine} engine
 * @param {Game} game
 */
export function tuneGame(engine, game) {
  // The engine fills in each missing hook, and runs that through Immer and every plugin like a real one.
  const copy = { ...game, disableUndo: true, turn: game.turn ?? {} };
  const phases = Object.values(copy.phases ?? {});
  /** @type {Record<string, any>[]} */
  const configs = [copy.turn, ...phases, ...phases.flatMap(({ turn }) => turn ?? [])];
  const missing = configs.map((config) => Object.entries(IDLE).filter(([hook]) => config[hook] === undefined));
  const processed = engine.ProcessGameConfig(copy);
  if (!game.plugins?.some((plugin) => plugin.fnWrap)) {
    configs.forEach((config, i) => Object.assign(config.wrapped ?? {}, Object.fromEntries(missing[i])));
  }
  return processed;
}

/**
 * Calls a function with no stack traces, of which the engine takes one for each event in case it fails.
 * @template T
 * @param {() => T} call
 * @returns {T}
 */
export function withoutTraces(call) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return call();
  } finally {
    Error.stackTraceLimit = limit;
  }
}
