// Plays an exported policy in boardgame.io's own client, in a browser or in Node.

import { isRefused, isWhole, LAYOUT_VERSION, Observer, scratchCopy } from "./decision.js";
import engine from "./engine.cjs";

/**
 * @typedef {import("./decision.js").State} State
 * @typedef {import("./decision.js").Game} Game
 * @typedef {import("./types.js").Policy} Policy
 */

export class Bot extends engine.ai.Bot {
  /** @type {Map<number, Observer>} by the number of players */
  #observers = new Map();
  #policy;
  #game;
  #reducer;

  /**
   * Returns a class for `Local({ bots })`, which constructs its bots itself.
   * @param {Policy} policy
   * @param {{ game?: Game }} [options] the game as it was trained, if that was a wrapper
   */
  static playing(policy, options) {
    return class extends Bot {
      /** @param {{ game: Game, seed?: string | number }} given */
      constructor({ game, seed }) {
        super({ game: options?.game ?? game, policy, seed });
      }
    };
  }

  /** @param {{ game: Game, policy: Policy, seed?: string | number }} options */
  constructor({ game, policy, seed }) {
    if (!game?.ai?.enumerate) throw new TypeError("Bot needs the game, with its ai.enumerate");
    if (typeof policy?.evaluateMoves !== "function") {
      throw new TypeError('Bot needs the policy, as in: import * as policy from "./opponent/policy.mjs"');
    }
    if (policy.layoutVersion !== LAYOUT_VERSION) {
      throw new Error(`the policy has version ${policy.layoutVersion} of the view, and this Bot ${LAYOUT_VERSION}`);
    }
    super({ enumerate: game.ai.enumerate, seed });
    this.#policy = policy;
    this.#game = engine.internal.ProcessGameConfig(game);
    this.#reducer = engine.internal.CreateGameReducer({ game: this.#game });
  }

  /**
   * Chooses a move from what the player may know. With no valid move the action is undefined, as RandomBot's is.
   * @param {State} state the server's, or that player's client's
   * @param {string} playerID
   * @returns {Promise<{ action: import("./decision.js").Action }>}
   */
  async play(state, playerID) {
    const observer = this.#observerFor(state.ctx.numPlayers);
    const actions = observer.actions(state, playerID);
    while (actions.length > 0) {
      const { view, moves } = observer.decision(state, playerID, actions);
      const { probabilities } = this.#policy.evaluateMoves(view, moves);
      const [action] = actions.splice(this.#policy.sample(probabilities, this.random()), 1);
      if (this.#isValid(state, action)) return { action };
    }
    return { action: actions[0] };
  }

  /** @param {number} players */
  #observerFor(players) {
    const observer = this.#observers.get(players) ?? new Observer(engine.internal, this.#game, players);
    this.#observers.set(players, observer);
    return observer;
  }

  /**
   * Tries a move on a copy, since Local never asks again after a refusal. A client lacks the secrets for that.
   * @param {State} state
   * @param {import("./decision.js").Action} action
   */
  #isValid(state, action) {
    if (!isWhole(state)) return true;
    const copy = scratchCopy(state);
    return !isRefused(copy, this.#reducer(copy, action));
  }
}
