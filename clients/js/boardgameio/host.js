// Answers the orders of docs/engines.md for a game of boardgame.io.

import { seeded } from "./chance.js";
import { LAYOUT_VERSION } from "./decision.js";
import { lastPosition } from "./outcome.js";
import { newRules, Table } from "./table.js";
import { tuneGame } from "./tune.js";

/**
 * @typedef {object} Settings
 * @property {string} id
 * @property {Map<string, unknown>} bots
 * @property {number} maxMoves
 * @property {number} [players]
 * @property {number[]} [teams]
 * @property {boolean} [scores]
 * @property {(message: string) => void} warn
 *
 * @typedef {{ op: string, table: number, seed: number, action: number, seat: number, name: string, rules: any }} Order
 */

const MOST_SEATS = 64;
const TRIAL_GAMES = 16;
const TRIAL_MOVES = 1000; // after which no further game is begun

/**
 * Returns the sizes of table that can play, with the usual one first.
 * @param {import("./decision.js").Game} game
 * @param {Settings} settings
 */
function tableSizes({ minPlayers, maxPlayers }, { players, teams }) {
  const least = minPlayers ?? Math.min(2, maxPlayers ?? 2);
  const most = Math.min(maxPlayers ?? Math.max(2, least), MOST_SEATS);
  const asked = players ?? teams?.length;
  if (asked !== undefined && (asked < (minPlayers ?? 1) || asked > (maxPlayers ?? MOST_SEATS))) {
    throw new Error(`the game is for ${minPlayers ?? 1} to ${maxPlayers ?? MOST_SEATS} players, and not ${asked}`);
  }
  if (asked !== undefined) return [asked];
  const usual = Math.min(Math.max(2, least), most);
  const all = Array.from({ length: most - least + 1 }, (_, i) => least + i);
  return [usual, ...all.filter((size) => size !== usual)];
}

export class Host {
  /** @type {Table[]} */
  #tables = [];
  /** @type {Map<number, import("./table.js").Rules>} by the number of players */
  #rules = new Map();
  #warned = new Set();
  /** @type {number | undefined} what a game of scores pays if it is cut off, so that stalling never pays */
  #forfeit;

  /**
   * @param {import("./decision.js").Engine} engine
   * @param {import("./decision.js").Game} game
   * @param {Settings} settings
   */
  constructor(engine, game, settings) {
    this.engine = engine;
    this.settings = settings;
    this.hasSecrets = game.playerView !== undefined;
    this.game = tuneGame(engine, game);
  }

  /**
   * @param {Order} order
   * @returns {object | Promise<object>}
   */
  answer(order) {
    const table = this.#tables[order.table];
    switch (order.op) {
      case "describe":
        return this.#describe();
      case "reset":
        this.#tables[order.table] = new Table(this.#rulesFor(order.rules.players), order.seed);
        return this.#position(this.#tables[order.table]);
      case "step":
        table.step(order.action);
        return this.#position(table);
      case "bot":
        return table.ask(this.settings.bots.get(order.name), order.seed).then((action) => ({ action }));
      case "observe":
        return { view: table.decision(String(order.seat)).view };
      default:
        throw new Error(`the order ${order.op} is not known`);
    }
  }

  /** @param {number} players */
  #rulesFor(players) {
    const { engine, game, settings } = this;
    const warn = this.#warnOnce.bind(this);
    const rules = this.#rules.get(players) ?? newRules({ engine, game, players, maxMoves: settings.maxMoves, warn });
    this.#rules.set(players, rules);
    return rules;
  }

  /**
   * @param {string} kind
   * @param {string} message
   */
  #warnOnce(kind, message) {
    if (!this.#warned.has(kind)) this.settings.warn(message);
    this.#warned.add(kind);
  }

  /** @param {Table} table */
  #position(table) {
    while (table.actions.length === 1) table.step(0); // which saves making a view
    const { outcome, actions, playerID, rules } = table;
    const { teams = [...Array(rules.players).keys()], scores = false } = this.settings;
    if (outcome) return lastPosition(outcome, teams, scores);
    if (actions.length === 0 && this.#forfeit === undefined) return { truncated: true };
    if (actions.length === 0) return { truncated: true, rewards: Array(rules.players).fill(this.#forfeit) };
    const { view, moves } = table.decision(playerID);
    return { seat: Number(playerID), view, moves };
  }

  #describe() {
    const { id, bots, scores, warn } = this.settings;
    const sizes = tableSizes(this.game, this.settings);
    if (this.game.setup?.length === 2) warn("the game's setup gets no setupData; to give it some, wrap the game");
    const outcomes = this.#tryRandomPlay(sizes[0]);
    const together = outcomes.length > 0 && outcomes.every(({ shared }) => shared);
    const teams = this.settings.teams ?? (together ? Array(Math.max(...sizes)).fill(0) : undefined);
    const oneSide = new Set(teams ?? Array(sizes[0]).keys()).size === 1;
    const onlyScores = outcomes.some(({ winners }) => !winners);
    if (!this.hasSecrets) warn("the game has no playerView, so the policy sees all of G, with any hands and decks");
    if (onlyScores) warn("the game's gameover names no winner, so a higher score is taken to be better");
    const paysScores = scores || (oneSide && onlyScores);
    if (paysScores) {
      const sides = teams?.slice(0, sizes[0]) ?? [...Array(sizes[0]).keys()];
      const scored = outcomes.filter((outcome) => outcome.scores);
      this.#forfeit = Math.min(0, ...scored.flatMap((outcome) => lastPosition(outcome, sides, true).rewards ?? []));
    }
    return {
      version: 1,
      id,
      summary: `a game of boardgame.io${oneSide && sizes[0] > 1 ? ", whose players win or lose together" : ""}`,
      layout_version: LAYOUT_VERSION,
      players: sizes,
      teams,
      // A game that can also be played alone may pay otherwise then, which is left to be found out.
      payoff: paysScores ? "scores" : sizes.includes(1) ? undefined : "win",
      bots: [...bots.keys()],
      extras: this.hasSecrets && Math.max(...sizes) > 1 ? ["observe"] : [], // or else a critic would learn nothing
    };
  }

  /**
   * Returns how some games of random play end, which is all that tells a co-operative game from another.
   * @param {number} players
   */
  #tryRandomPlay(players) {
    const outcomes = [];
    const random = seeded(1);
    let moves = 0;
    for (let seed = 0; seed < TRIAL_GAMES && moves < TRIAL_MOVES; seed++) {
      const table = new Table(this.#rulesFor(players), seed);
      while (table.actions.length > 0) table.step(Math.floor(random() * table.actions.length));
      moves += table.moves;
      if (table.outcome) outcomes.push(table.outcome);
    }
    if (moves === 0) {
      const why = outcomes.length > 0 ? "it is over after setup" : "ai.enumerate lists no valid move";
      throw new Error(`no game can begin: ${why}`);
    }
    if (outcomes.length === 0) {
      const advice = "if G says who has won, and gameover does not, give the game an ai.outcome({G, ctx})";
      this.settings.warn(`no game of random play has ended, so there may be nothing to learn from; ${advice}`);
    }
    return outcomes;
  }
}
