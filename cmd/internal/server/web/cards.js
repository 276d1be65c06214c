// Cards: those of the common pack, those with a picture and a line of text, and their backs.

import { h, svg, times } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */

/** Spades, hearts, clubs and diamonds, each 20 high around the origin. */
const suits = [
  "M0-10C3-5 9-2 9 2.5c0 4-5 5.5-8 2 0 2 1 4 2.5 5.5h-7C-2 8.5-1 6.5-1 4.5-4 8-9 6.5-9 2.5-9-2-3-5 0-10z",
  "M0 10C-3 5-9.5 1-9.5-4.5c0-6 8-7 9.5-.5 1.5-6.5 9.5-5.5 9.5.5C9.5 1 3 5 0 10z",
  "M2.5-1.5a4.6 4.6 0 1 0-5 0A4.6 4.6 0 1 0-1 4.5c0 2-1 4-2.5 5.5h7C2 8.5 1 6.5 1 4.5a4.6 4.6 0 1 0 1.5-6z",
  "M0-10.5Q3-4.5 8 0 3 4.5 0 10.5-3 4.5-8 0-3-4.5 0-10.5z",
];

/** The heights of the pips in the two outer columns and in the middle one, for 1 to 10. */
const pips = [
  [[], [70]], [[], [30, 110]], [[], [30, 70, 110]], [[30, 110], []], [[30, 110], [70]], [[30, 70, 110], []],
  [[30, 70, 110], [50]], [[30, 70, 110], [50, 90]], [[26, 55, 85, 114], [70]], [[26, 55, 85, 114], [41, 99]],
];

/** @type {Record<string, string>} */
const headgear = {
  J: "M34 56c0-12 12-17 24-14l9-10-2 14 1 10z",
  Q: "M35 56l-4-17 10 8 9-14 9 14 10-8-4 17z",
  K: "M33 56l-2-19 9 9 8-7v-3h-3v-3h3v-4h4v4h3v3h-3v3l8 7 9-9-2 19z",
  Joker: "M35 56l-7-19c8-1 13 3 16 9l6-16 6 16c3-6 8-10 16-9l-7 19z",
};

export const ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "Joker"];

/**
 * A card of the common pack.
 * @param {string} rank
 * @param {"spades" | "hearts"} [suitName] without one, the suit is for show and follows from the rank
 */
export function playingCard(rank, suitName) {
  const index = ranks.indexOf(rank);
  const suit = suitName ? ["spades", "hearts"].indexOf(suitName) : index % suits.length;
  /** @type {(x: number, y: number, scale: number) => SVGElement} */
  const pip = (x, y, scale) => svg("path", { d: suits[suit], transform: `translate(${x} ${y}) scale(${scale} ${y > 70 ? -scale : scale})` });
  /** @param {number} angle */
  const corner = (angle) => svg("g", { class: "corner", transform: `rotate(${angle} 50 70)` },
    svg("text", { x: 13.5, y: 23, textLength: rank === "10" ? 20 : undefined, lengthAdjust: "spacingAndGlyphs" }, rank === "Joker" ? "★" : rank), pip(13.5, 35, 0.62));
  const [outer, middle] = pips[index] ?? [];
  const face = outer
    ? [...outer.flatMap((y) => [pip(35, y, 0.9), pip(65, y, 0.9)]), ...middle.map((y) => pip(50, y, rank === "A" ? 2.6 : 0.9))]
    : [svg("rect", { class: "frame", x: 25, y: 22, width: 50, height: 96, rx: 4 }), svg("path", { class: "gilt", d: headgear[rank] }),
      svg("text", { class: "court", x: 50, y: 89 }, rank === "Joker" ? "★" : rank), pip(50, 106, 0.7)];
  return h("div", { class: suit % 2 ? "card playing red" : "card playing", role: "img", "aria-label": rank },
    svg("svg", { viewBox: "0 0 100 140" }, svg("g", "full", corner(0), corner(180), face),
      svg("g", "brief", svg("text", { x: 50, y: 66 }, rank === "Joker" ? "★" : rank), svg("path", { d: suits[suit], transform: "translate(50 103) scale(2.3)" }))));
}

/** @typedef {{title: string, icon: string, colour: string, text: string, value?: string | number}} Face */

/** @param {Face} face @param {Child} [footer] */
export function pictureCard({ title, icon: picture, colour, text, value }, footer) {
  return h("div", { class: "card picture", "--ink": colour, title: `${title}: ${text}` },
    h("strong", "", title), h("div", "art", icon(picture), value && h("b", "", value)), h("small", "", text), footer);
}

/** @param {Child} [label] */
export function cardBack(label) {
  return h("div", "card back", label && h("b", "", label));
}

/** The outline of a place where a card can lie. */
export function emptyPlace() {
  return h("div", "card place");
}

/** A card or a pile with words under it. @param {string} caption @param {HTMLElement} card @param {string} [spot] for flights */
export function pile(caption, card, spot) {
  return h("figure", { class: "pile", "data-spot": spot }, card, h("figcaption", "", caption));
}

/** A pile of face-down cards. @param {number} size */
export function deck(size) {
  const card = size > 0 ? cardBack() : emptyPlace();
  card.classList.toggle("thick", size > 3);
  return card;
}

/** Another player's hand. @param {number} size */
export function hiddenHand(size) {
  const shown = 7;
  return h("span", { class: "backs", role: "img", "aria-label": `Cards in hand: ${size}`, title: `Cards in hand: ${size}` },
    times(Math.min(size, shown), () => h("i", "")), size > shown && h("b", "", size));
}
