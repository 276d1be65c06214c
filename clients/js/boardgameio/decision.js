// What a policy is shown. The host and the Bot both get it here, so a policy plays on what it trained on.

import { cardsOf, handOf } from "./hand.js";
import { Perspective } from "./perspective.js";

/** Rises when the same state gives other JSON, so that an older policy is refused. */
export const LAYOUT_VERSION = 1;

const KEYS_OF_A_MOVE = ["move", "event", "card", "facts"];

/**
 * @typedef {import("boardgame.io").State} State
 * @typedef {import("boardgame.io").Ctx} Ctx
 * @typedef {typeof import("boardgame.io/internal")} Engine
 * @typedef {Awaited<ReturnType<import("boardgame.io/ai").Bot["play"]>>["action"]} Action
 * @typedef {{ move?: string, event?: string, args: any[] }} Move
 *
 * @typedef {object} Extras what a game's `ai` may have beside `enumerate`
 * @property {(move: Move, seen: { G: any, ctx: Ctx, playerID: string }) => unknown} [facts]
 * @property {(state: { G: any, ctx: Ctx }) => unknown} [outcome]
 *
 * @typedef {import("boardgame.io").Game & { ai?: Extras }} Game
 */

/**
 * Returns the action that an item of `ai.enumerate` stands for.
 * @param {any} item
 * @param {string} playerID
 * @returns {Action}
 */
export function actionOf(item, playerID) {
  const type = item?.payload?.type ?? item?.move ?? item?.event;
  if (typeof type !== "string") {
    throw new Error(`a move is like {move: "play", args: [3]} or {event: "endTurn"}, and not ${JSON.stringify(item)}`);
  }
  const isEvent = item.payload ? item.type === "GAME_EVENT" : item.move === undefined;
  const { args } = item.payload ?? item;
  return { type: isEvent ? "GAME_EVENT" : "MAKE_MOVE", payload: { type, args, playerID } };
}

/** @type {(action: Action) => any[]} */
function argsOf({ payload: { args } }) {
  return Array.isArray(args) ? args : [args].filter((arg) => arg !== undefined && arg !== null);
}

/**
 * Reports whether the engine has turned an action down. An event that changes nothing counts, as does
 * `endTurn` before `minMoves`.
 * @param {State} before
 * @param {State & { transients?: { error?: unknown } }} after
 */
export function isRefused(before, after) {
  return after.transients?.error !== undefined || (after.ctx === before.ctx && after.G === before.G);
}

/**
 * Returns a state on which moves can be tried. The engine leaves G alone, but changes these two in place.
 * @param {State} state
 * @returns {State}
 */
export function scratchCopy(state) {
  return { ...state, ...JSON.parse(JSON.stringify({ ctx: state.ctx, plugins: state.plugins })) };
}

/** A server's state has the generator's seed, and what it sends to a client has not. */
export const isWhole = (/** @type {State} */ state) => state.plugins.random?.data !== undefined;

/** Turns the states of a game for some number of players into views and moves. */
export class Observer {
  /**
   * @param {Engine} engine
   * @param {Game} game as ProcessGameConfig returns it
   * @param {number} players
   */
  constructor(engine, game, players) {
    const { minPlayers = players, maxPlayers = players } = game;
    /** @param {number} numPlayers */
    const deal = (numPlayers) => engine.InitializeGame({ game: { ...game, seed: 0 }, numPlayers }).G;
    const other = [players + 1, players - 1].find((count) => count >= minPlayers && count <= maxPlayers);
    this.game = game;
    this.filter = engine.getFilterPlayerView(game);
    this.perspective = new Perspective(players, deal(players), other && deal(other));
  }

  /**
   * Returns all that `ai.enumerate` offers. Like the engine's own bots, it gives that function the whole state.
   * @param {State} state
   * @param {string} playerID
   * @returns {Action[]}
   */
  actions({ G, ctx }, playerID) {
    const items = this.game.ai?.enumerate(G, ctx, playerID) ?? [];
    if (!Array.isArray(items)) throw new Error("ai.enumerate must return a list of moves");
    return items.map((item) => actionOf(item, playerID));
  }

  /**
   * Returns what a player knows, and a move for each of the actions. No secret has a part in either.
   * @param {State} state
   * @param {string} playerID
   * @param {Action[]} actions
   * @returns {{ view: object, moves: object[] }}
   */
  decision(state, playerID, actions) {
    const { G, ctx, plugins } = this.#sentTo(state, playerID);
    const { perspective, game } = this;
    const counted = (/** @type {unknown} */ value, key = "player") => perspective.value(value, key, playerID);
    const inOrder = ctx.playOrder.length === ctx.numPlayers && ctx.playOrder.every((id, i) => Number(id) === i);
    const stages = Object.entries(ctx.activePlayers ?? {}).map(([id, stage]) => [counted(id), stage ?? true]);
    const ownPlugins = game.plugins?.map(({ name }) => [name, counted(plugins[name]?.data, name)]) ?? [];
    const view = {
      G: perspective.state(G, playerID),
      ctx: {
        playerID,
        numPlayers: ctx.numPlayers,
        currentPlayer: counted(ctx.currentPlayer),
        phase: ctx.phase,
        turn: ctx.turn,
        numMoves: ctx.numMoves,
        activePlayers: stages.length > 0 ? Object.fromEntries(stages) : undefined,
        playOrder: inOrder ? undefined : counted(ctx.playOrder),
      },
      plugins: ownPlugins.length > 0 ? Object.fromEntries(ownPlugins) : undefined,
    };
    const calls = actions.map((action) => ({ name: action.payload.type, args: argsOf(action) }));
    const cards = cardsOf(calls, handOf(view, counted(playerID)));
    const moves = calls.map(({ name, args }, i) => {
      const kind = actions[i].type === "GAME_EVENT" ? "event" : "move";
      return {
        [kind]: name,
        // Under the move's name, the same argument of two kinds of move gives two facts.
        [KEYS_OF_A_MOVE.includes(name) ? "args" : name]: args.length > 0 ? counted(args, "") : undefined,
        card: cards[i] === undefined ? undefined : { [name]: cards[i] },
        facts: game.ai?.facts?.({ [kind]: name, args }, { G, ctx, playerID }),
      };
    });
    return { view, moves };
  }

  /**
   * Returns a state as the server sends it to a player's client.
   * @param {State} state
   * @param {string} playerID
   * @returns {State}
   */
  #sentTo(state, playerID) {
    if (!isWhole(state)) return state;
    const { args } = this.filter(playerID, { type: "update", args: ["", { ...state, deltalog: undefined }] });
    return /** @type {State} */ (args[1]);
  }
}
