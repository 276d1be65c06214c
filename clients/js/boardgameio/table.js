// One game of boardgame.io, as a series of decisions.

import { drawFrom, seeded } from "./chance.js";
import { actionOf, isRefused, Observer, scratchCopy } from "./decision.js";
import { readOutcome } from "./outcome.js";
import { withoutTraces } from "./tune.js";

/**
 * @typedef {import("./decision.js").Action} Action
 * @typedef {import("./decision.js").State} State
 *
 * @typedef {object} Rules what the tables of one size share
 * @property {import("./decision.js").Engine} engine
 * @property {import("./decision.js").Game} game as ProcessGameConfig returns it
 * @property {(state: State, action: Action) => State} reducer
 * @property {Observer} observer
 * @property {number} players
 * @property {number} maxMoves
 * @property {(kind: string, message: string) => void} warn
 */

/**
 * @param {Omit<Rules, "reducer" | "observer">} given
 * @returns {Rules}
 */
export function newRules(given) {
  const { engine, game, players } = given;
  drawFrom(seeded(0), 0);
  return { ...given, reducer: engine.CreateGameReducer({ game }), observer: new Observer(engine, game, players) };
}

/** @type {(action: Action) => string} */
const callOf = ({ payload: { type, args } }) => `${type}(${JSON.stringify([args ?? []].flat()).slice(1, -1)})`;

export class Table {
  /** The player who decides. */
  playerID = "0";
  /** @type {Action[]} that player's choices: none once the game is over or cut off */
  actions = [];
  /** @type {import("./outcome.js").Outcome | undefined} */
  outcome;
  moves = 0;
  /** @type {string[]} the active players who have not yet been asked */
  #waiting = [];
  #chance;
  #seed;

  /**
   * @param {Rules} rules
   * @param {number} seed
   */
  constructor(rules, seed) {
    this.rules = rules;
    this.#seed = seed;
    this.#chance = seeded(seed);
    drawFrom(this.#chance, this.moves);
    /** @type {State} */
    this.state = rules.engine.InitializeGame({ game: { ...rules.game, seed }, numPlayers: rules.players });
    this.#arrive(Number(this.state.ctx.currentPlayer));
  }

  /**
   * Makes one of the actions. If the game refuses it, the player chooses again among the others.
   * @param {number} index
   */
  step(index) {
    const action = this.actions[index];
    const next = this.#reduce(action);
    if (isRefused(this.state, next)) {
      const advice = "the player then chooses again, which slows training";
      this.rules.warn("refused", `ai.enumerate lists moves that the game refuses, like ${callOf(action)}; ${advice}`);
      this.actions = this.actions.filter((other) => callOf(other) !== callOf(action));
      this.#findPlayer();
      return;
    }
    this.state = next;
    this.moves++;
    this.#arrive(Number(this.playerID) + 1);
  }

  /** @param {Action} action */
  #reduce(action) {
    const reduce = () => this.rules.reducer(this.state, action);
    drawFrom(this.#chance, this.moves);
    try {
      return withoutTraces(reduce);
    } catch (error) {
      reduce(); // throws it again, and now says where
      throw error;
    }
  }

  /** @param {number} first the seat to ask first, where several are active */
  #arrive(first) {
    const { game, players, maxMoves, warn } = this.rules;
    const { G, ctx } = this.state;
    const gameover = game.ai?.outcome?.({ G, ctx }) || ctx.gameover;
    this.actions = [];
    if (gameover !== undefined) {
      this.outcome = readOutcome(gameover, players);
    } else if (this.moves >= maxMoves) {
      warn("long", `a game was cut off after ${maxMoves} moves, and is not scored; --max-moves changes that limit`);
    } else {
      const distance = (/** @type {string} */ id) => (Number(id) - first + players) % players;
      const active = ctx.activePlayers ? Object.keys(ctx.activePlayers) : [ctx.currentPlayer];
      this.#waiting = active.sort((a, b) => distance(a) - distance(b));
      this.#findPlayer();
    }
  }

  /** Goes on to the next active player, until one has a move. */
  #findPlayer() {
    const { observer, players, warn } = this.rules;
    while (this.actions.length === 0 && this.#waiting.length > 0) {
      this.playerID = String(this.#waiting.shift());
      this.actions = observer.actions(this.state, this.playerID);
    }
    if (this.actions.length > 0) return;
    if (players === 1) {
      this.outcome = { winners: [], shared: true };
      return;
    }
    const { phase, turn } = this.state.ctx;
    const where = `in turn ${turn}${phase ? ` of the phase ${phase}` : ""}, with the seed ${this.#seed}`;
    warn("stuck", `a game is not over, and no active player has a valid move (${where}); it is not scored`);
  }

  /**
   * Returns what a player knows, and the moves of the one who decides.
   * @param {string} playerID
   */
  decision(playerID) {
    drawFrom(seeded(this.moves), this.moves); // looking leaves the game's own chance alone
    return this.rules.observer.decision(this.state, playerID, playerID === this.playerID ? this.actions : []);
  }

  /**
   * Returns the index of the action that a bot takes. It gets the whole state, as it does from the engine.
   * @param {any} bot a class like boardgame.io's Bot, or a function with the arguments of `enumerate`
   * @param {number} seed
   */
  async ask(bot, seed) {
    const { playerID, actions } = this;
    const { game } = this.rules;
    const state = scratchCopy(this.state);
    // In this position the refused moves are left out.
    /** @type {NonNullable<typeof game.ai>["enumerate"]} */
    const enumerate = (G, ctx, id) => (ctx === state.ctx ? actions : (game.ai?.enumerate(G, ctx, id) ?? []));
    drawFrom(seeded(seed)); // a search may run against the real clock
    const chosen = bot.prototype?.play
      ? (await new bot({ game, enumerate, seed }).play(state, playerID))?.action
      : await bot(state.G, state.ctx, playerID, actions.map(itemOf));
    const call = callOf(actionOf(chosen, playerID));
    const index = actions.findIndex((action) => callOf(action) === call);
    if (index < 0) throw new Error(`the bot chose ${call}, and the valid moves are ${actions.map(callOf).join(", ")}`);
    return index;
  }
}

/** @type {(action: Action) => object} */
function itemOf({ type, payload }) {
  return { [type === "GAME_EVENT" ? "event" : "move"]: payload.type, args: payload.args };
}
