import { cardBack, deck, emptyPlace, pile, playingCard, ranks } from "../cards.js";
import { h, times } from "../dom.js";
import { from } from "../scene.js";

/** @import { Drawing, Scene } from "../scene.js" */

/**
 * @typedef {object} View
 * @property {{wilds: string[], jokers: boolean, swap_wilds: boolean, king_redraw: boolean, last_turn: boolean, match: string, hands: number, decks: number}} rules
 * @property {string} decision
 * @property {number} active
 * @property {string[][]} layouts
 * @property {string} hand
 * @property {string} top_discard
 * @property {number} stock_size
 * @property {number} discard_size
 * @property {number[] | null} discards
 * @property {number} round
 * @property {number} first_out
 * @property {number} [slot] in playback, the one that was filled last
 */

const none = "none";
/** @type {Record<string, string>} */
const rankNames = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };

/** The ranks that a sentence names, in order. @param {string} text */
function ranksIn(text) {
  return [...text.matchAll(/\ban? (\d+|Ace|Jack|Queen|King|Joker)\b/g)].map(([, name]) => (ranks.includes(name) ? name : name[0]));
}

/** @param {View} view @param {string} rank */
function faceUp(view, rank) {
  if (rank === none) return emptyPlace();
  const card = playingCard(rank);
  if (rank === "Joker" || view.rules.wilds.includes(rank)) card.append(h("span", "wild", "wild"));
  return card;
}

/** @param {View} view @param {Scene} scene @param {number} seat */
function row(view, scene, seat) {
  const slots = view.layouts[seat];
  const filled = ["place", "swap"].includes(scene.event?.kind ?? "") && scene.event?.seat === seat && view.slot;
  const cards = slots.map((rank, i) => {
    const card = rank === none ? cardBack(ranks[i]) : from(faceUp(view, rank), filled === i + 1 && "hand");
    if (scene.event?.seat === seat && scene.event.kind !== "discard") card.dataset.spot = `slot${i + 1}`;
    return seat === scene.seat ? scene.offer(card, `slot_${i + 1}`) : card;
  });
  return h("div", seat === scene.seat ? "seat mine" : "seat",
    scene.plate(seat, view.active === seat, h("small", "", `${slots.filter((rank) => rank === none).length} to go`)),
    h("div", { class: "slots", "--slots": Math.max(1, slots.length) }, cards));
}

/** @param {View} view @param {Scene} scene */
function middle(view, scene) {
  const kind = scene.event?.kind ?? "";
  const source = { draw: "stock", take: "discards", place: `slot${view.slot}`, swap: `slot${view.slot}` }[kind];
  const holder = view.hand === none || view.active < 0 ? "In hand" : view.active === scene.seat ? "You hold" : `${scene.names[view.active]} holds`;
  const { match, hands } = view.rules;
  const seen = (view.discards ?? []).flatMap((n, i) => (n > 0 ? [`${ranks[i]}×${n}`] : []));
  return h("div", "middle",
    pile(`Stock: ${view.stock_size}`, scene.offer(deck(view.stock_size), "stock"), "stock"),
    pile(`Discards: ${view.discard_size}`, scene.offer(from(faceUp(view, view.top_discard), kind === "discard" && "hand"), "discard"), "discards"),
    pile(holder, from(faceUp(view, view.hand), source), "hand"),
    h("p", "note",
      match !== "round" && h("b", "", `Round ${view.round}${match === "hands" ? ` of ${hands}` : ""}`),
      h("span", "", `Wild: ${wilds(view) || none}`), seen.length > 0 && h("span", "", `Discarded: ${seen.join(" ")}`)));
}

/** @param {View} view */
function wilds({ rules }) {
  return [...rules.wilds.map((rank) => `${rankNames[rank]}s`), ...(rules.jokers ? ["Jokers"] : [])].join(", ");
}

/** @param {View} view @param {number[]} lengths */
function deal(view, lengths) {
  const pack = view.rules.decks * (view.rules.jokers ? 54 : 52);
  view.layouts = lengths.map((n) => times(n, () => none));
  Object.assign(view, { hand: none, top_discard: none, discard_size: 0, stock_size: lengths.reduce((left, n) => left - n, pack) });
}

/** @param {View} view @param {string[]} slots the holder's */
function whyDiscard({ hand, rules }, slots) {
  const slot = ranks.indexOf(hand) + 1;
  if (!slots.includes(none)) return "but your row is complete";
  if (hand === "K" && rules.king_redraw) return "which earns you another draw";
  if (slot > 10) return "which fits no slot";
  return slot > slots.length ? `but your row has no slot ${slot}` : `but slot ${slot} is already filled`;
}

/** @type {Drawing<View>} */
export const trash = {
  draw: (view, scene) => h("div", { class: "board trash", "data-players": scene.players },
    h("div", "others", scene.others.map((seat) => row(view, scene, seat))), middle(view, scene), row(view, scene, scene.seat)),

  prompt: ({ decision, first_out }) => (first_out >= 0 ? "Last turn! " : "") +
    (decision === "draw" ? "Take the discard, or draw from the stock?" : "You hold a wild card. Which slot should it fill?"),

  opening({ view, rules }) {
    const slots = rules.slots.split(",").map(Number);
    return { ...view, layouts: times(view.layouts.length, (seat) => times(slots[seat] ?? slots[0], () => none)) };
  },

  apply(view, { kind, seat, text }) {
    const [rank, next] = ranksIn(text);
    if (seat >= 0) view.active = seat;
    view.discards = null; // they are not counted in playback
    switch (kind) {
      case "deal":
        [view.round, view.active] = (text.match(/\d+/g) ?? []).map(Number);
        return deal(view, view.layouts.map((slots) => slots.length - Number(!slots.includes(none))));
      case "turn_up":
        if (view.discard_size === 0) Object.assign(view, { discard_size: 1, stock_size: view.stock_size - 1 });
        return void (view.top_discard = rank);
      case "draw":
        return void Object.assign(view, { hand: rank, stock_size: view.stock_size - 1 });
      case "take":
        return void Object.assign(view, { hand: rank, top_discard: none, discard_size: view.discard_size - 1 });
      case "place":
      case "swap":
        view.slot = Number(/slot (\d+)/.exec(text)?.[1]);
        view.layouts[seat][view.slot - 1] = rank;
        return void (view.hand = next);
      case "discard":
        return void Object.assign(view, { hand: none, top_discard: rank, discard_size: view.discard_size + 1 });
      case "reshuffle":
        return void Object.assign(view, { stock_size: view.discard_size - 1, discard_size: 1 });
    }
  },

  chore(view, { kind, seat, text }) {
    const card = /\ban? \w+/.exec(text)?.[0];
    const slot = /slot (\d+)/.exec(text)?.[1];
    switch (kind) {
      case "draw":
        return { prompt: "You have nothing to take from the discards, so draw.", name: "stock", text: "Draw from the stock" };
      case "place":
      case "swap":
        return { prompt: `You hold ${card}${kind === "swap" ? ", which frees your wild" : ""}.`, name: `slot_${slot}`, text: `Put it in slot ${slot}` };
      case "discard":
        return { prompt: `You hold ${card}, ${whyDiscard(view, view.layouts[seat])}.`, name: "discard", text: "Discard it" };
    }
  },

  beats: { turn_up: 0, deal: 1.5, out: 3, place: 1.2, swap: 1.2, win: 0 },

  // A single round is over too soon for a person.
  offeredRules: (served) => ({ match: served.match ?? (served.hands ? "hands" : "ladder") }),

  // A number of hands counts only in the match of that name.
  reconcile(chosen, changed) {
    if (changed === "hands" && chosen.hands) chosen.match = "hands";
    if (changed === "match" && chosen.match !== "hands") delete chosen.hands;
  },

  tip: "At the Slow and Normal paces you turn your own cards. " +
    "At Fast and Instant, moves that leave no choice are made for you.",

  labels: {
    slots: "Cards in a row", wilds: "Wild cards", swap_wilds: "A number frees a wild", king_redraw: "A King draws again",
    initial_discard: "Start with a discard", last_turn: "One last turn", allow_pass: "Passing",
  },

  emblem: () => ["A", "2", "J"].map((rank) => playingCard(rank)),
};
