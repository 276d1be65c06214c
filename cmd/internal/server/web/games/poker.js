// Kuhn and Leduc poker, which differ on the table only by Leduc's shared card.

import { cardBack, emptyPlace, pile, playingCard } from "../cards.js";
import { count, h, times } from "../dom.js";
import { from } from "../scene.js";

/** @import { GameEvent } from "../api.js" */
/** @import { Drawing, Scene } from "../scene.js" */

/**
 * A card is a rank and a suit, like "QH", or "none".
 * @typedef {{seat: number, card: string, board: string, shown: string, moves: string[], chips: number[]}} View
 */

const none = "none";

/** @param {string} card */
const faceUp = ([rank, suit]) => playingCard(rank, suit === "H" ? "hearts" : "spades");

/** @param {string} text an event's */
function cardIn(text) {
  const [, rank, suit] = /(Jack|Queen|King) of (s|h)/.exec(text) ?? [];
  return rank ? rank[0] + suit.toUpperCase() : none;
}

/** The chips that a move's words add to the other player's. @param {string} text */
const stakeIn = (text) => Number(/(?:bet|by) (\d+)/i.exec(text)?.[1] ?? 0);

/** What the player must put in to stay. @param {View} view */
const owed = ({ chips, seat }) => chips[1 - seat] - chips[seat];

/** Chips in stacks of five. @param {number} n */
function chips(n) {
  const high = 5;
  const stacks = times(Math.ceil(n / high), (i) => h("span", "", times(Math.min(high, n - high * i), () => h("i", ""))));
  return h("div", { class: "chips", role: "img", "aria-label": count(n, "chip") }, stacks);
}

/** @param {View} view @param {Scene} scene @param {number} seat */
function drawSeat(view, scene, seat) {
  const mine = seat === scene.seat;
  const card = mine ? view.card : view.shown;
  const folded = view.moves.at(-1) === "fold" && view.chips[seat] < view.chips[1 - seat];
  const active = scene.event ? scene.event.seat === seat : mine && scene.moves.length > 0;
  const hidden = view.chips[seat] > 0 ? cardBack() : emptyPlace();
  return h("div", `seat${mine ? " mine" : ""}${folded ? " folded" : ""}`,
    scene.plate(seat, active, folded && h("small", "", "folded")), card === none ? hidden : faceUp(card));
}

/** @param {View} view @param {Scene} scene */
function pot(view, scene) {
  const shares = [scene.others[0], scene.seat].map((seat) => {
    const paid = scene.event?.seat === seat && /called|bet|raised|put in/.test(scene.event.text);
    const heap = from(chips(view.chips[seat]), paid && `seat${seat}`);
    const caption = `${view.chips[seat]} from ${seat === scene.seat ? "you" : "them"}`;
    return h("div", { "--seat": scene.colour(seat) }, pile(caption, heap));
  });
  return h("div", "pot", h("b", "", `Pot: ${view.chips[0] + view.chips[1]}`), shares);
}

/** Each move as the chips that it would put in. @param {View} view @param {Scene} scene */
function bets(view, scene) {
  return h("div", { class: "bets", "--seat": scene.colour(scene.seat) }, scene.moves.map(({ name, text }) =>
    scene.offer(pile(text, chips(name === "fold" ? 0 : owed(view) + stakeIn(text))), name)));
}

/** @param {View} view @param {GameEvent} event */
function apply(view, { kind, seat, text }) {
  const mine = seat === view.seat;
  if (["fold", "call", "raise"].includes(kind)) view.moves.push(kind);
  if (kind === "call" || kind === "raise") view.chips[seat] = view.chips[1 - seat] + stakeIn(text);
  if (kind === "deal") view.chips[seat] = 1;
  if (kind === "deal" && mine) view.card = cardIn(text);
  if (kind === "show" && !mine) view.shown = cardIn(text);
  if (kind === "board") view.board = cardIn(text);
}

/** @param {boolean} hasBoard @returns {Drawing<View>} */
const poker = (hasBoard) => ({
  draw: (view, scene) => h("div", "board poker",
    drawSeat(view, scene, scene.others[0]),
    h("div", "middle",
      hasBoard && pile("The board", view.board === none ? emptyPlace() : faceUp(view.board)), pot(view, scene)),
    h("div", "home", drawSeat(view, scene, scene.seat), bets(view, scene))),

  prompt: (view) => (owed(view) > 0 ? `It costs you ${count(owed(view), "chip")} to stay in.` : "Check, or bet?"),

  opening: ({ view }) => ({ ...view, card: none, board: none, shown: none, moves: [], chips: [0, 0] }),

  apply,

  beats: { deal: 0.6, board: 1.6, show: 1.4, end: 0 },

  unit: "chip",

  emblem: () => (hasBoard ? ["QS", "KH", "KS"] : ["JS", "QS", "KS"]).map(faceUp),
});

export const kuhn = poker(false);
export const leduc = poker(true);
