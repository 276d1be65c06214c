import { deck, emptyPlace, hiddenHand, pictureCard, pile } from "../cards.js";
import { count, h, svg, times } from "../dom.js";
import { from } from "../scene.js";

/** @import { Face } from "../cards.js" */
/** @import { Drawing, Scene } from "../scene.js" */

/** @typedef {{card: string, target: number, price: number, buy: number, sell: number, reactions: number, reaction: string, reactor: number}} Pending */
/**
 * @typedef {object} View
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
 */

const prices = [2, 4, 6, 8];
const startingCash = 8;
const [action, reactive, marketEvent, priceTag] = ["#2563a8", "#b02a37", "#6d42a8", "#1d7a46"];

/** @type {Record<string, Face>} */
const faces = {
  hodl: { title: "Hodl", icon: "gem", colour: action, text: "Skip your trade this turn" },
  fud: { title: "FUD", icon: "storm", colour: action, text: "Any player must sell a coin" },
  shill: { title: "Shill", icon: "megaphone", colour: action, text: "Any player must buy a coin" },
  chart_analysis: { title: "Chart Analysis", icon: "lens", colour: action, text: "See the top three cards" },
  server_down: { title: "Server Down", icon: "server", colour: action, text: "The next player only draws" },
  price_rigging: { title: "Price Rigging", icon: "sliders", colour: action, text: "Set the price to $2 or $8" },
  swap: { title: "Swap", icon: "swap", colour: action, text: "Swap cash with another player" },
  high_gas_fees: { title: "High Gas Fees", icon: "pump", colour: action, text: "Pay another player $2" },
  rewind: { title: "Rewind", icon: "rewind", colour: action, text: "Bring back an earlier price" },
  meme: { title: "Meme", icon: "smile", colour: "#a86a00", text: "A pair gives anyone a coin" },
  fake_news: { title: "Fake News", icon: "news", colour: reactive, text: "Cancel a new price or event" },
  cancel_order: { title: "Cancel Order", icon: "ban", colour: reactive, text: "Cancel a card or a trade" },
  scam_rumours: { title: "Scam Rumours", icon: "rumour", colour: marketEvent, text: "Every holder sells a coin" },
  airdrop: { title: "Airdrop", icon: "parachute", colour: marketEvent, text: "A coin for all who have none" },
  tax_raid: { title: "Tax Raid", icon: "bank", colour: marketEvent, text: "The richest pay $2" },
  rug_pull: { title: "Rug Pull", icon: "crash", colour: "#1d1d22", text: "The least cash wins" },
  ...Object.fromEntries(prices.map((price) => [`price_${price}`, { title: `Price $${price}`, icon: "tag", colour: priceTag, text: `Coins now cost $${price}` }])),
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
  /** @param {number} dollars */
  const y = (dollars) => 146 - 15 * dollars;
  const step = 264 / Math.max(history.length, 6);
  const points = history.map((dollars, i) => [44 + step * i, y(dollars)]);
  const line = `M${points.join("L")}H310`;
  const change = price - (earlier_prices.at(-1) ?? price);
  return h("figure", "chart",
    h("figcaption", "", "Coin price", h("b", change > 0 ? "up" : change < 0 ? "down" : "", `$${price}`)),
    svg("svg", { viewBox: "0 12 320 124", role: "img", "aria-label": `Prices so far: ${history.join(", ")}` },
      prices.flatMap((dollars) => [svg("path", { class: "rule", d: `M36 ${y(dollars)}H310` }), svg("text", { x: 10, y: y(dollars) + 4 }, `$${dollars}`)]),
      svg("path", { class: "area", d: `${line}V134H44z` }), svg("path", { class: "line", d: line }),
      points.map(([cx, cy], i) => svg("circle", { cx, cy, r: i === points.length - 1 ? 5 : 3 }))));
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
        h("small", "", count(coins, "coin"), mine && view.stop_losses > 0 && !scene.event && ` (${view.stop_losses} Stop Loss)`)))),
  mine ? "target_self" : `target_left_${scene.left(seat)}`);
}

/** The card that everybody is looking at, with the answers to it. @param {View} view @param {Scene} scene */
function stage({ pending, played, drawn, decision }, scene) {
  if (decision === "keep" && !played) {
    return pile("You drew", h("div", "chain", [drawn.first, drawn.second].map((name) => scene.offer(drawCard(name), `keep_${name}`))));
  }
  const last = scene.shares.length > 0 ? ["rug_pull"] : [pending.card, pending.reaction];
  const cards = (played ?? last).filter((name) => name in faces).map(drawCard);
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
  const known = (view.played ? [] : view.known_coins).slice(0, 4);
  const notes = [
    view.known_cards.length > 0 && `Next cards: ${view.known_cards.map((name) => faces[name].title).join(", ")}.`,
    view.hodl && "Hodl: no trade this turn.",
    view.server_down && "Server Down: the next player only draws.",
  ];
  return h("div", "market",
    h("div", "middle",
      pile(`Deck: ${view.deck}`, deck(view.deck), "deck"), stage(view, scene), chart(view),
      pile(`Coins: ${view.pile}`, h("div", "stack", times(Math.min(view.pile, 7), (i) => coin(known[i] ?? "unknown")).reverse()), "coins")),
    h("p", "note", (!view.played && notes.filter(Boolean).join(" ")) || "The least cash wins when the Rug Pull is drawn."));
}

/** @param {Pending} pending @param {number} active */
function describePending({ card, target, price, buy, sell }, active) {
  if (card === "none") return `Seat ${active} placed an order to ${buy > 0 ? "buy" : "sell"} ${count(buy + sell, "coin")}`;
  const { title, colour } = faces[card];
  if (colour === marketEvent || colour === priceTag) return `Seat ${active} drew ${title}`;
  return `Seat ${active} played ${card === "meme" ? "two memes" : title}${target >= 0 ? ` on Seat ${target}` : price > 0 ? ` to $${price}` : ""}`;
}

/** @type {Drawing<View>} */
export const traders = {
  draw: (view, scene) => h("div", { class: "board traders", "data-players": scene.players },
    h("div", "others", scene.others.map((seat) => drawSeat(view, scene, seat))), middle(view, scene),
    h("div", "home", drawSeat(view, scene, scene.seat), h("div", "hand", Object.entries(view.hand).map(([name, copies]) =>
      scene.offer(pictureCard(faces[name], copies > 1 && h("span", "copies", `×${copies}`)), `play_${name}`))))),

  prompt({ decision, pending, active, price }) {
    if (decision === "react") {
      const answered = pending.reactions > 0 ? `, and Seat ${pending.reactor} answered with ${faces[pending.reaction].title}` : "";
      return `${describePending(pending, active)}${answered}. As it is, that ${pending.reactions % 2 ? "is cancelled" : "stands"}. Answer it?`;
    }
    return {
      action: "Play any cards that you like, and then trade.",
      argument: pending.card === "price_rigging" || pending.card === "rewind" ? "Choose the new price." : `Who is the ${faces[pending.card]?.title} for?`,
      trade: `You must buy or sell, at $${price} a coin.`,
      return: `You have ${count(pending.sell, "coin")} to sell. Which goes back to the pile, and where?`,
    }[decision] ?? "Only one of these takes effect. Which?";
  },

  // The hands and the deck are shown as they will be.
  rewind(view, earlier) {
    const dealt = view.seats.reduce((coins, seat) => coins + seat.coins, view.pile);
    Object.assign(view, {
      price: earlier?.price ?? prices[0], earlier_prices: [...earlier?.earlier_prices ?? []], pile: earlier?.pile ?? dealt,
      active: earlier?.active ?? 0, played: earlier ? [earlier.pending.card, earlier.pending.reaction] : [],
    });
    for (const [i, seat] of view.seats.entries()) {
      Object.assign(seat, { cash: earlier?.seats[i].cash ?? startingCash, coins: earlier?.seats[i].coins ?? 0 });
    }
  },

  apply(view, { kind, seat, text }) {
    const player = view.seats[seat];
    const other = view.seats[Number(/(?:of|to) Seat (\d)/.exec(text)?.[1])];
    const dollars = Number(/\$(\d+)/.exec(text)?.[1] ?? 0);
    const coins = Number(/(\d+) coin/.exec(text)?.[1] ?? Number(text.includes("free coin")));
    const named = Object.keys(faces).filter((name) => text.toLowerCase().includes(faces[name].title.toLowerCase()));
    /** @type {(coins: number, cost: number) => void} */
    const buy = (coins, cost) => {
      player.coins += coins;
      player.cash -= cost;
      view.pile -= coins;
    };
    if (["turn", "trade", "play", "reveal", "rug"].includes(kind)) Object.assign(view, { active: seat, played: named });
    if (kind === "react") view.played?.push(...named);
    if (kind === "price") Object.assign(view, { earlier_prices: [...view.earlier_prices, view.price], price: dollars });
    if (kind === "coins") buy(coins, dollars);
    if (kind === "sell") buy(-1, -dollars);
    if (kind === "score") buy(coins - player.coins, player.cash - dollars);
    if (kind === "cash" && text.includes("swapped")) [player.cash, other.cash] = [other.cash, player.cash];
    else if (kind === "cash") {
      player.cash -= dollars;
      if (other) other.cash += dollars;
    }
  },

  beats: { deal: 0, turn: 0, draw: 0, trade: 0, shuffle: 0, end: 0, play: 2, reveal: 1.8, react: 1.8, coins: 1.5, cash: 1.5, rug: 3, score: 1.5 },

  howToPlay: () => [
    "Get rid of your money. Somewhere in the deck is the Rug Pull, and when it is drawn the player with the least cash wins. A tie goes to the most coins.",
    "On your turn, play any cards, then buy or sell at least one coin, and then draw. A price or an event that you draw takes effect at once.",
    "Plain coins end up worthless, which is good. A Stop Loss (SL) is sold for you at the last price, which is bad. Nobody sees which kind the others hold.",
    "Cancel Order and Fake News can be played out of turn. You are asked whenever you could use one.",
  ],

  emblem: () => ["hodl", "rug_pull", "price_8"].map(drawCard),
};
