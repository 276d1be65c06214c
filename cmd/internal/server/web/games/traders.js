import { deck, emptyPlace, hiddenHand, pictureCard, pile } from "../cards.js";
import { count, h, svg, times } from "../dom.js";
import { from } from "../scene.js";
import { faces, isDrawn, prices } from "./traders-cards.js";
import { apply, scoreIn } from "./traders-events.js";

/** @import { Drawing, Scene } from "../scene.js" */
/** @import { Pending, View } from "./traders-events.js" */

const startingCash = 8;

/** What these cards ask of their player. The others ask for a target. @type {Record<string, string>} */
const questions = {
  price_rigging: "Choose the new price.", rewind: "Which price comes back?", meme: "Who gets the free coin?",
};

/** @param {string} name */
const drawCard = (name) => pictureCard(faces[name]);

/** @param {string} kind plain, stop_loss or unknown */
function coin(kind) {
  const [mark, title] = { plain: ["T", "A plain coin"], stop_loss: ["SL", "A Stop Loss"] }[kind] ?? ["?", "A coin"];
  return h("span", { class: `coin ${kind}`, title }, mark);
}

/** @param {View} view */
function chart({ earlier_prices, price }) {
  const most = 14;
  const history = [...earlier_prices, price].slice(-most);
  // The plot is stretched to any shape, with a band for each price, and the scale beside it keeps its size.
  /** @param {number} dollars */
  const y = (dollars) => 9 - dollars;
  const step = 96 / Math.max(history.length, 6);
  const points = history.map((dollars, i) => [4 + step * i, y(dollars)]);
  const line = `M${points.join("L")}H100`;
  const change = price - (earlier_prices.at(-1) ?? price);
  const label = `Prices so far: ${history.join(", ")}`;
  return h("figure", "chart",
    h("figcaption", "", h("span", "", "Price"), h("b", change > 0 ? "up" : change < 0 ? "down" : "", `$${price}`)),
    h("div", { class: "scale", "aria-hidden": "true" }, prices.map((dollars) => h("span", "", `$${dollars}`))),
    svg("svg", { viewBox: "0 0 100 8", preserveAspectRatio: "none", role: "img", "aria-label": label },
      prices.map((dollars) => svg("path", { class: "rule", d: `M0 ${y(dollars)}H100` })),
      svg("path", { class: "area", d: `${line}V8H4z` }), svg("path", { class: "line", d: line }),
      svg("path", { class: "dots", d: points.map((point) => `M${point}h0.01`).join("") })));
}

/** @param {View} view @param {Scene} scene @param {number} seat */
function drawSeat(view, scene, seat) {
  const shown = 10;
  const { cash, coins, cards } = view.seats[seat];
  const mine = seat === scene.seat;
  const gained = scene.event?.kind === "coins" && scene.event.seat === seat;
  const purse = times(Math.min(coins, shown), (i) => coin(!mine ? "unknown" : i < view.stop_losses ? "stop_loss" : "plain")).reverse();
  return scene.offer(h("div", mine ? "seat mine" : "seat",
    scene.plate(seat, view.active === seat, !mine && hiddenHand(cards)),
    h("div", "holdings", h("b", { class: "cash", title: "Cash" }, `$${cash}`),
      h("div", "", from(h("div", "coins", purse), gained && "coins"),
        h("small", "", count(coins, "coin"), mine && view.stop_losses > 0 && ` (${view.stop_losses} Stop Loss)`)))),
  mine ? "target_self" : `target_left_${scene.left(seat)}`);
}

/** The card that everybody is looking at, with the answers to it. @param {View} view @param {Scene} scene */
function stage({ pending, played, drawn, decision }, scene) {
  if (decision === "keep" && !played) {
    return pile("You drew", h("div", "chain", [drawn.first, drawn.second].map((name) => scene.offer(drawCard(name), `keep_${name}`))));
  }
  const cards = (played ?? [pending.card, pending.reaction]).filter((name) => name in faces).map(drawCard);
  if (!played && decision === "react" && pending.card === "none") {
    cards.unshift(h("div", "card order", "Order", h("b", "", pending.buy > 0 ? "Buy" : "Sell"), count(pending.buy + pending.sell, "coin")));
  }
  const { kind = "", seat = -1 } = scene.event ?? {};
  const source = { play: `seat${seat}`, react: `seat${seat}`, reveal: "deck", rug: "deck" }[kind];
  if (cards.length > 0) from(cards[cards.length - 1], source);
  return pile(kind === "cancel" ? "Cancelled" : "In play", h("div", kind === "cancel" ? "chain cancelled" : "chain", cards.length > 0 ? cards : emptyPlace()));
}

/** @param {View} view @param {Scene} scene */
function middle(view, scene) {
  const known = view.known_coins.slice(0, 4);
  const news = [
    view.known_cards.length > 0 && `Next cards: ${view.known_cards.map((name) => faces[name].title).join(", ")}.`,
    !view.played && view.hodl && "Hodl: no trade this turn.",
    !view.played && view.server_down && "Server Down: the next player only draws.",
  ].filter(Boolean).join(" ");
  return h("div", "market",
    h("div", "middle",
      pile(`Deck: ${view.deck}`, deck(view.deck), "deck"), stage(view, scene), chart(view),
      pile(`Coins: ${view.pile}`, h("div", "stack", times(Math.min(view.pile, 7), (i) => coin(known[i] ?? "unknown")).reverse()), "coins")),
    h("p", news ? "note news" : "note", news || "The least cash wins when the Rug Pull is drawn."));
}

/** The count at the end, from the winner down. @param {View} view @param {Scene} scene */
function tally({ price }, scene) {
  const scores = scene.ending.filter(({ kind }) => kind === "score").map(({ seat, text }) => ({ seat, ...scoreIn(text) }));
  return h("table", "tally",
    h("caption", "", `The Rug Pull came at $${price} a coin. The least total wins, and then the most coins.`),
    h("thead", "", h("tr", "", ["Player", "Cash", "Stop Losses", "Total", "Coins"].map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", "", scores.sort((a, b) => a.total - b.total || b.coins - a.coins).map(({ seat, stopLosses, total, coins }) =>
      h("tr", { class: scene.shares[seat] > 0 && "won", "--seat": scene.colour(seat) }, h("th", { scope: "row" }, scene.names[seat]),
        [`$${total - stopLosses * price}`, `${stopLosses} × $${price}`, `$${total}`, coins].map((cell) => h("td", "", cell))))));
}

/** @param {Pending} pending @param {number} active */
function describePending({ card, target, price, buy, sell }, active) {
  if (card === "none") return `Seat ${active} placed an order to ${buy > 0 ? "buy" : "sell"} ${count(buy + sell, "coin")}`;
  const { title, text } = faces[card];
  if (isDrawn(card)) return `Seat ${active} drew ${title} (${text.toLowerCase()})`;
  return `Seat ${active} played ${card === "meme" ? "two memes" : title}${target >= 0 ? ` on Seat ${target}` : price > 0 ? ` to $${price}` : ""} (${text.toLowerCase()})`;
}

/** @type {Drawing<View>} */
export const traders = {
  draw: (view, scene) => h("div", { class: "board traders", "data-players": scene.players },
    scene.ending.length > 0 ? tally(view, scene) : [h("div", "others", scene.others.map((seat) => drawSeat(view, scene, seat))), middle(view, scene)],
    h("div", "home", drawSeat(view, scene, scene.seat), h("div", "hand", Object.entries(view.hand).map(([name, copies]) =>
      scene.offer(pictureCard(faces[name], copies > 1 && h("span", "copies", `×${copies}`)), `play_${name}`))))),

  prompt({ decision, pending, active, price }) {
    if (decision === "react") {
      const answered = pending.reactions > 0 ? `, and Seat ${pending.reactor} answered with ${faces[pending.reaction].title}` : "";
      return `${describePending(pending, active)}${answered}. As it is, that ${pending.reactions % 2 ? "is cancelled" : "stands"}. Answer it?`;
    }
    return {
      action: "Play any cards that you like, and then trade.",
      argument: questions[pending.card] ?? `On whom do you play ${faces[pending.card]?.title}?`,
      trade: `You must buy or sell, at $${price} a coin.`,
      return: `You have ${count(pending.sell, "coin")} to sell. Which goes back to the pile, and where?`,
    }[decision] ?? "Only one of these takes effect. Which?";
  },

  opening: ({ view, rules }) => ({
    ...view, price: prices[0], earlier_prices: [], hand: {}, stop_losses: 0, known_cards: [], known_coins: [], decision: "none", played: [],
    pile: Number(rules["cards.coin"]) + Number(rules["cards.stop_loss"]),
    deck: Object.values(view.rules.cards).reduce((sum, copies) => sum + copies, -1), // one $2 starts the price
    seats: view.seats.map(() => ({ cash: startingCash, coins: 0, cards: 0 })),
  }),

  apply,

  numbered: /^(buy|sell|set_price)/,

  explain: ({ name }) => (name === "done" ? "Go on to your trade" : faces[name.replace(/^(play|keep)_/, "")]?.text),

  beats: { deal: 0, turn: 0, draw: 0, trade: 0, shuffle: 0, end: 0, play: 2, reveal: 1.8, react: 1.8, coins: 1.5, cash: 1.5, rug: 3, score: 1.5 },

  labels: Object.fromEntries([
    ["cards.coin", "Plain coins"], ["cards.stop_loss", "Stop Losses"], ["prices", "Cards of each price"],
    ...prices.map((price) => [`prices.${price}`, `$${price} cards`]),
    ...Object.entries(faces).map(([name, { title }]) => [`cards.${name}`, `${title} cards`]),
  ]),

  emblem: () => ["hodl", "rug_pull", "price_8"].map(drawCard),
};
