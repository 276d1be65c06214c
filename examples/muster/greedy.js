// A bot for Muster, as boardgame.io has them.

import { Bot } from "boardgame.io/ai";
import { CARDS, costliestFirst, enemyOf } from "./game.js";

const TURNS = 3; // that a troop is expected to fight

/**
 * Returns the life that a card takes or saves.
 * @param {string} name
 * @param {string[]} enemies the troops that it would meet
 * @returns {number}
 */
function worth(name, enemies) {
  const { attack = 0, block = 0, damage = 0, heal = 0, destroy = 0 } = CARDS[name];
  const victims = costliestFirst(enemies).slice(0, destroy);
  return victims.reduce((sum, victim) => sum + worth(victim, []), TURNS * (attack + block) + damage + heal);
}

/** Drafts and plays the card that is worth most, and discards the one that is worth least. */
export class GreedyBot extends Bot {
  /** @type {Bot["play"]} */
  async play({ G, ctx }, playerID) {
    const enemies = ctx.phase === "draft" ? ["archer", "knight"] : G.camps[enemyOf(playerID)].field;
    /** @param {{ type: string, args: string[] }} move */
    const rate = ({ type, args }) => {
      if (type === "attack") return 0.5; // so a card that is worth nothing now is kept
      return type === "discard" ? -worth(args[0], enemies) : worth(args[0], enemies);
    };
    const actions = this.enumerate(G, ctx, playerID);
    return { action: actions.reduce((best, action) => (rate(action.payload) > rate(best.payload) ? action : best)) };
  }
}
