// Trash Traders' view, and how each event changes it.

import { faces } from "./traders-cards.js";

/** @import { GameEvent } from "../api.js" */

/** @typedef {{card: string, target: number, price: number, buy: number, sell: number, reactions: number, reaction: string, reactor: number}} Pending */
/**
 * @typedef {object} View
 * @property {number} seat
 * @property {string} decision
 * @property {number} active
 * @property {boolean} hodl
 * @property {boolean} server_down
 * @property {number} price
 * @property {number[]} earlier_prices
 * @property {number} deck
 * @property {number} pile
 * @property {Pending} pending
 * @property {{cash: number, coins: number, cards: number}[]} seats
 * @property {Record<string, number>} hand
 * @property {number} stop_losses
 * @property {{first: string, second: string}} drawn
 * @property {string[]} known_cards
 * @property {string[]} known_coins
 * @property {string[]} [played] in playback, the card in play and the answers to it
 * @property {boolean} [kept] in playback, whether the next card to be shown has left the deck already
 */

/** The number in the pattern's group, or 0. @param {RegExp} pattern @param {string} text */
const numberIn = (pattern, text) => Number(pattern.exec(text)?.[1] ?? 0);

/** The cards that a sentence names, in order and once for each copy. @param {string} text */
function cardsIn(text) {
  const names = new Map(Object.entries(faces).map(([name, { title }]) => [title.toLowerCase(), name]));
  const pattern = new RegExp(`(two )?(${[...names.keys()].join("|").replaceAll("$", "\\$")})(?: x(\\d+))?`, "g");
  return [...text.toLowerCase().matchAll(pattern)].flatMap(([, two, title, copies]) => Array(Number(copies ?? (two ? 2 : 1))).fill(names.get(title)));
}

/** Reads a "score" event. @param {string} text */
export function scoreIn(text) {
  return { stopLosses: numberIn(/(\d+) Stop Loss/, text), total: numberIn(/with \$(\d+)/, text), coins: numberIn(/(\d+) coin/, text) };
}

/** @param {View} view @param {GameEvent} event */
function moveCards(view, { kind, seat, text }) {
  const cards = cardsIn(text);
  /** @type {(n: number, sign: number) => void} */
  const hold = (n, sign) => {
    view.seats[seat].cards += sign * n;
    for (const name of seat === view.seat ? cards : []) {
      view.hand[name] = (view.hand[name] ?? 0) + sign;
      if (view.hand[name] === 0) delete view.hand[name];
    }
  };
  /** @param {number} n */
  const draw = (n) => {
    view.deck -= n;
    view.known_cards.splice(0, n);
  };
  view.played ??= [view.pending.card, view.pending.reaction];
  if (["turn", "trade", "play", "reveal", "rug"].includes(kind)) Object.assign(view, { active: seat, played: cards.slice(0, 1) });
  switch (kind) {
    case "deal":
      draw(numberIn(/(\d+) card/, text));
      return hold(numberIn(/(\d+) card/, text), 1);
    case "draw":
      if (text.includes("two cards")) return draw(2);
      draw(1);
      return hold(1, 1);
    case "play": // a card that waited for its argument has left the hand already
      return void (view.decision !== "argument" && hold(cards.length, -1));
    case "react":
      view.played.push(...cards);
      return hold(1, -1);
    case "discard":
      return void (view.kept = true);
    case "reveal":
    case "rug":
      draw(view.kept ? 0 : 1);
      return void (view.kept = false);
    case "chart":
      return void (seat === view.seat && (view.known_cards = cards));
  }
}

/** @param {View} view @param {GameEvent} event */
function moveMoney(view, { kind, seat, text }) {
  const player = view.seats[seat];
  const other = view.seats[Number(/(?:with|to) Seat (\d)/.exec(text)?.[1])];
  const dollars = numberIn(/\$(\d+)/, text);
  /** Only the player's own events tell of Stop Losses. @type {(coins: number, stopLosses: number, cost: number) => void} */
  const buy = (coins, stopLosses, cost) => {
    player.coins += coins;
    player.cash -= cost;
    view.pile -= coins;
    view.stop_losses += stopLosses;
    view.known_coins = coins < 0 ? [] : view.known_coins.slice(coins);
  };
  switch (kind) {
    case "price":
      view.earlier_prices.push(view.price);
      return void (view.price = dollars);
    case "coins":
      return buy(text.includes("free coin") ? 1 : numberIn(/(\d+) coin/, text), numberIn(/(\d+) Stop Loss/, text), dollars);
    case "sell":
      return buy(-1, text.includes("Stop Loss") ? -1 : 0, -dollars);
    case "shuffle":
      return void (view.known_coins = []);
    case "cash":
      if (text.includes("swapped")) return void ([player.cash, other.cash] = [other.cash, player.cash]);
      player.cash -= dollars;
      return void (other && (other.cash += dollars));
    case "score":
      if (seat === view.seat) view.stop_losses = 0;
      return void Object.assign(player, { cash: scoreIn(text).total, coins: scoreIn(text).coins });
  }
}

/** @param {View} view @param {GameEvent} event */
export function apply(view, event) {
  moveCards(view, event);
  moveMoney(view, event);
  view.decision = "none";
}
