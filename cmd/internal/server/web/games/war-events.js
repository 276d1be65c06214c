// Trash War's view, and how each event changes it.

/** @import { GameEvent } from "../api.js" */

/** @typedef {{kind: string, torches: number}} Card */
/** @typedef {{fallen: boolean, damage: number, pieces: Card[]}} Wall */
/** @typedef {{sender: number, target: number, wall: number, pieces: Card[]}} Attack */
/**
 * @typedef {object} View
 * @property {number} seat
 * @property {string} decision
 * @property {number} active
 * @property {Card[]} hand
 * @property {{cards: number, walls: Wall[]}[]} seats
 * @property {Attack[]} attacks
 * @property {Card[]} loaded
 * @property {number} burn_left
 * @property {number} torch_phase
 * @property {number} draw_pile
 * @property {number[]} recycle
 * @property {number[]} torched
 */

/** @param {Card} card */
export const valueOf = ({ kind }) => Number(kind.at(-1));

/** The cards that a sentence names, in order. @param {string} text @returns {Card[]} */
export function cardsIn(text) {
  return [...text.matchAll(/((?:Trash|Shield|Burn) \d|Mace \w+|Deflect|Catapult|Repair)(?: \((\d) torch)?/g)]
    .map(([, name, torches]) => ({ kind: name.toLowerCase().replace(" ", "_"), torches: Number(torches ?? 0) }));
}

/** Returns whether the card was there. @param {Card[]} cards @param {Card} card */
function remove(cards, { kind, torches }) {
  const at = cards.findIndex((other) => other.kind === kind && other.torches === torches);
  return at >= 0 && cards.splice(at, 1).length > 0;
}

/** Only the sums of the recycle and torched piles are kept right. @param {View} view @param {GameEvent} event */
export function apply(view, { kind, seat, text }) {
  const cards = cardsIn(text);
  const [card] = cards;
  const index = Number(/wall (\d)/.exec(text)?.[1]);
  const wall = view.seats[seat]?.walls[index];
  /** @param {Card} spent */
  const spend = (spent) => {
    view.seats[seat].cards--;
    if (seat === view.seat) remove(view.hand, spent);
  };
  if (["shield", "deflect", "mace", "repair", "play", "discard"].includes(kind)) {
    spend(card);
    view.recycle[0]++;
  }
  if (["hit", "miss", "shield", "mace"].includes(kind)) view.attacks.find(({ target, pieces }) => target === seat && pieces.length > 0)?.pieces.shift();
  if (["miss", "shield", "burn"].includes(kind)) view.recycle[0]++;
  switch (kind) {
    case "turn":
      return void (view.active = seat);
    case "draw":
      view.draw_pile--;
      view.seats[seat].cards++;
      return void view.hand.push(...cards);
    case "mace":
      return void view.loaded.push(cards[1]);
    case "throw":
      for (const piece of cards) if (!remove(view.loaded, piece)) spend(piece);
      return void view.attacks.push({ sender: seat, target: Number(/at Seat (\d)/.exec(text)?.[1]), wall: index, pieces: cards });
    case "hit":
      wall.pieces.push(card);
      return void (wall.damage += valueOf(card));
    case "burn":
      remove(wall.pieces, card);
      return void (wall.damage -= valueOf(card));
    case "fall":
    case "repair":
      view.recycle[0] += wall.pieces.length;
      return void Object.assign(wall, { fallen: kind === "fall", damage: 0, pieces: [] });
    case "out":
      cards.forEach(spend);
      return void (view.recycle[0] += cards.length);
    case "torch":
      view.recycle[0]--;
      return void view.torched[0]++;
    case "shuffle":
      [view.torch_phase, view.draw_pile] = (text.match(/\d+/g) ?? []).map(Number);
      return void (view.recycle = [0]);
  }
}
