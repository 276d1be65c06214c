// What the tests of boardgame.io's host share. They run the real engine.

import { Host } from "../../boardgameio/host.js";
import { loadEngine } from "../../boardgameio/load.js";

export const engine = loadEngine(import.meta.filename);

/**
 * Returns a game's host, with one table, and the warnings that it has given.
 * @param {any} game
 * @param {object} [settings]
 */
export function hostOf(game, settings) {
  /** @type {string[]} */
  const warnings = [];
  const warn = (/** @type {string} */ message) => void warnings.push(message);
  const host = new Host(engine, game, { id: "test", bots: new Map(), maxMoves: 200, warn, ...settings });
  /** @type {(op: string, fields?: object) => any} */
  const ask = (op, fields) => host.answer(/** @type {any} */ ({ op, table: 0, ...fields }));
  /** @type {(answer: object) => any} */
  const sent = (answer) => JSON.parse(JSON.stringify(answer));
  return {
    warnings,
    ask,
    describe: () => sent(ask("describe")),
    reset: (seed = 1, players = 2, table = 0) => sent(ask("reset", { seed, table, rules: { players } })),
    step: (action = 0, table = 0) => sent(ask("step", { action, table })),
  };
}

/**
 * Returns a game whose players say "a" or "b" in turn, with other parts as given.
 * @param {object} [parts]
 * @returns {any}
 */
export function talk(parts) {
  return {
    setup: () => ({ said: [] }),
    turn: { maxMoves: 1 },
    moves: { say: (/** @type {any} */ { G }, /** @type {string} */ word) => void G.said.push(word) },
    ai: { enumerate: () => ["a", "b"].map((word) => ({ move: "say", args: [word] })) },
    ...parts,
  };
}
