// Muster, a card game for boardgame.io. Two players draft a hand from an open market, and then do battle with it.

import { INVALID_MOVE, PlayerView } from "boardgame.io/core";

/**
 * A card with `attack` or `block` stays on the field. The rest happens once, when it is played.
 * @typedef {object} Card
 * @property {number} cost in gold
 * @property {number} [attack] the damage that it deals at the end of each of its owner's turns
 * @property {number} [block] how much it takes off each attack on its owner
 * @property {number} [damage]
 * @property {number} [heal]
 * @property {boolean} [draw] a card from the deck
 * @property {number} [destroy] so many of the enemy's troops, the costliest first
 * @property {boolean} [rob] the enemy must discard a card
 *
 * @typedef {object} Muster
 * @property {{ deck: string[] }} secret
 * @property {string[]} market
 * @property {Record<string, { hand: string[] }>} players
 * @property {Record<string, { life: number, gold: number, cards: number, field: string[] }>} camps
 * @property {number} round of the battle
 */

/** @type {Record<string, Card>} */
export const CARDS = {
  wolf: { cost: 1, attack: 2 },
  scout: { cost: 1, attack: 1, draw: true },
  archer: { cost: 2, attack: 3 },
  healer: { cost: 2, attack: 1, heal: 4 },
  wall: { cost: 2, block: 3 },
  thief: { cost: 3, attack: 2, rob: true },
  knight: { cost: 3, attack: 3, block: 1 },
  fireball: { cost: 3, damage: 7 },
  assassin: { cost: 4, attack: 1, destroy: 1 },
  ogre: { cost: 4, attack: 5 },
  flood: { cost: 5, destroy: 3 },
  giant: { cost: 5, attack: 6 },
  dragon: { cost: 6, attack: 8 },
};

const COPIES = 3;
const MARKET = 5;
const HAND = 8;
const LIFE = 40;
const ROUNDS = 10;

/** @param {string} playerID */
export const enemyOf = (playerID) => (playerID === "0" ? "1" : "0");

/** @type {(field: string[], figure: "attack" | "block") => number} */
const total = (field, figure) => field.reduce((sum, name) => sum + (CARDS[name][figure] ?? 0), 0);

/** @type {(field: string[]) => string[]} */
export const costliestFirst = (field) => [...field].sort((a, b) => CARDS[b].cost - CARDS[a].cost);

/** @type {(G: Muster) => string} */
const deal = (G) => String(G.secret.deck.pop()); // the deck never runs out

/** @type {(G: Muster, playerID: string, name: string) => void} */
function gain(G, playerID, name) {
  G.players[playerID].hand.push(name);
  G.camps[playerID].cards++;
}

/** @type {(G: Muster, playerID: string, name: string) => void} */
function lose(G, playerID, name) {
  const { hand } = G.players[playerID];
  hand.splice(hand.indexOf(name), 1);
  G.camps[playerID].cards--;
}

/** @type {import("boardgame.io").Move<Muster>} */
const draft = ({ G, playerID }, name) => {
  if (!G.market.includes(name)) return INVALID_MOVE;
  G.market[G.market.indexOf(name)] = deal(G);
  gain(G, playerID, name);
};

/** @type {import("boardgame.io").Move<Muster>} */
const play = ({ G, playerID, events }, name) => {
  const card = CARDS[name];
  const camp = G.camps[playerID];
  const enemy = G.camps[enemyOf(playerID)];
  if (!G.players[playerID].hand.includes(name) || card.cost > camp.gold) return INVALID_MOVE;
  lose(G, playerID, name);
  camp.gold -= card.cost;
  camp.life += card.heal ?? 0;
  enemy.life -= card.damage ?? 0;
  if (card.attack || card.block) camp.field.push(name);
  if (card.destroy) enemy.field = costliestFirst(enemy.field).slice(card.destroy);
  if (card.draw) gain(G, playerID, deal(G));
  if (card.rob && enemy.cards > 0) events.setActivePlayers({ others: "robbed", minMoves: 1, maxMoves: 1 });
};

/** @type {import("boardgame.io").Move<Muster>} */
const discard = ({ G, playerID }, name) => {
  if (!G.players[playerID].hand.includes(name)) return INVALID_MOVE;
  lose(G, playerID, name);
};

/** @type {import("boardgame.io").Move<Muster>} */
const attack = ({ G, playerID, events }) => {
  const enemy = G.camps[enemyOf(playerID)];
  enemy.life -= Math.max(0, total(G.camps[playerID].field, "attack") - total(enemy.field, "block"));
  events.endTurn();
};

/** @type {import("boardgame.io").Game<Muster>} */
export const Muster = {
  name: "muster",
  minPlayers: 2,
  maxPlayers: 2,

  setup: ({ random }) => {
    const deck = random.Shuffle(Object.keys(CARDS).flatMap((name) => Array(COPIES).fill(name)));
    const camp = () => ({ life: LIFE, gold: 0, cards: 0, field: [] });
    return {
      market: deck.splice(0, MARKET),
      secret: { deck },
      players: { 0: { hand: [] }, 1: { hand: [] } },
      camps: { 0: camp(), 1: camp() },
      round: 0,
    };
  },

  playerView: PlayerView.STRIP_SECRETS,

  phases: {
    draft: {
      start: true,
      moves: { draft: { move: draft, client: false } },
      turn: { minMoves: 1, maxMoves: 1 },
      endIf: ({ G }) => G.camps[1].cards === HAND,
      onEnd: ({ G }) => {
        G.market = [];
      },
      next: "battle",
    },
    battle: {
      moves: { play: { move: play, client: false }, attack },
      turn: {
        // Whoever drafted second strikes first.
        order: { first: () => 1, next: ({ ctx }) => 1 - ctx.playOrderPos },
        onBegin: ({ G, ctx }) => {
          if (ctx.currentPlayer === "1") G.round++;
          G.camps[ctx.currentPlayer].gold = G.round;
        },
        stages: { robbed: { moves: { discard } } },
      },
    },
  },

  endIf: ({ G }) => {
    const lives = [G.camps[0].life, G.camps[1].life];
    if (Math.min(...lives) > 0 && G.round <= ROUNDS) return;
    return lives[0] === lives[1] ? { draw: true } : { winner: lives[0] > lives[1] ? "0" : "1" };
  },

  ai: {
    enumerate: (G, ctx, playerID) => {
      /** @type {(move: string, names: string[]) => { move: string, args: string[] }[]} */
      const each = (move, names) => [...new Set(names)].map((name) => ({ move, args: [name] }));
      const { hand } = G.players[playerID];
      if (ctx.phase === "draft") return each("draft", G.market);
      if (ctx.activePlayers) return each("discard", hand);
      const affordable = hand.filter((name) => CARDS[name].cost <= G.camps[playerID].gold);
      return [...each("play", affordable), { move: "attack" }];
    },
  },
};
