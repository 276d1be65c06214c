import { deck, hiddenHand, pictureCard, pile } from "../cards.js";
import { count, h, svg, times } from "../dom.js";
import { icon } from "../icons.js";
import { from } from "../scene.js";
import { deckCounts, deckLabels } from "./war-deck.js";
import { apply, cardsIn, valueOf } from "./war-events.js";

/** @import { Face } from "../cards.js" */
/** @import { Drawing, Scene } from "../scene.js" */
/** @import { Attack, Card, View, Wall } from "./war-events.js" */

const wallStrength = 4;
const trashIcons = ["paper", "bottle", "bag"];

/** @param {Card} card @returns {Face} */
function faceOf(card) {
  const [family, variant] = card.kind.split("_");
  const value = valueOf(card);
  switch (family) {
    case "trash":
      return { title: "Trash", icon: trashIcons[value - 1], colour: "#5d7326", value, text: `Does ${value} damage to a wall` };
    case "shield":
      return { title: "Shield", icon: "shield", colour: "#2563a8", value, text: `Stops a piece of up to ${value}` };
    case "burn":
      return { title: "Burn", icon: "flame", colour: "#c2500f", value, text: `Clears up to ${value} off your walls` };
    case "mace":
      return { title: `Mace ${variant}`, icon: "mace", colour: "#6d42a8", text: `Bats a piece ${{ back: "back to its sender", any: "at anyone" }[variant] ?? `to the ${variant}`}` };
    case "deflect":
      return { title: "Deflect", icon: "deflect", colour: "#11797e", text: "Moves a hit to another wall" };
    case "catapult":
      return { title: "Catapult", icon: "catapult", colour: "#b02a37", text: "Throws up to three pieces" };
  }
  return { title: "Repair", icon: "bricks", colour: "#94601c", text: "Rebuilds a fallen wall" };
}

/** @param {Card} card */
function drawCard(card) {
  return pictureCard(faceOf(card), card.torches > 0 &&
    h("span", { class: "torches", role: "img", "aria-label": `Torches: ${card.torches}` }, times(card.torches, () => icon("flame"))));
}

/** The bricks of a wall, course by course from the top. @param {Wall} wall */
function masonry({ fallen, damage }) {
  const whole = [[0, 40, 80], [-10, 10, 30, 50, 70, 90], [0, 20, 40, 60, 80], [-10, 10, 30, 50, 70, 90], [0, 20, 40, 60, 80], [-10, 10, 30, 50, 70, 90]];
  const rubble = [[], [], [], [], [12, 58], [0, 22, 47, 76]];
  const cracks = ["M30 13l5 12-7 9 6 10", "M78 13l-8 14 7 8-9 15 4 9", "M50 13l-3 17 7 12-8 13 5 17M12 40l8 10-5 12"];
  return svg("svg", { viewBox: "0 0 100 72", preserveAspectRatio: "none", "aria-hidden": "true" },
    (fallen ? rubble : whole).flatMap((course, y) => course.map((x, i) => svg("rect", {
      class: `brick shade${(i * 2 + y * y) % 3}`, x: Math.max(x, 0), y: 12 * y, width: x < 0 || x > 80 ? 10 : 20, height: 12, rx: 1.2,
      transform: fallen && `rotate(${((x * 7) % 30) - 15} ${x + 10} ${12 * y + 6})`,
    }))),
    cracks.slice(0, damage).map((d) => svg("path", { class: "crack", d })));
}

/** @param {View} view @param {Scene} scene @param {number} seat @param {number} index */
function drawWall(view, scene, seat, index) {
  const wall = view.seats[seat].walls[index];
  const mine = seat === scene.seat;
  const aimed = view.attacks.some((a) => a.target === seat && a.wall === index && a.pieces.length > 0);
  const struck = scene.event?.seat === seat && ["hit", "fall"].includes(scene.event.kind) && scene.event.text.includes(`wall ${index}`);
  const pieces = wall.pieces.map((piece, i) => {
    const token = from(h("span", "piece", icon(trashIcons[valueOf(piece) - 1]), valueOf(piece)), struck && i === wall.pieces.length - 1 && "air");
    return mine ? scene.offer(token, `burn_wall_${index}_trash_${valueOf(piece)}`) : token;
  });
  const element = h("div", { class: `wall${aimed ? " aimed" : ""}${struck ? " struck" : ""}${wall.fallen ? " fallen" : ""}` },
    masonry(wall), h("div", "pieces", pieces),
    h("div", "gauge", h("span", "", h("span", "word", "Wall "), index + 1), !wall.fallen && h("span", { role: "img", "aria-label": `Damage: ${wall.damage} of ${wallStrength}` },
      times(wallStrength, (i) => h("i", i < wall.damage ? "lost" : "")))));
  if (!mine) return scene.offer(element, `target_left_${scene.left(seat)}_wall_${index}`);
  return scene.offer(element, `deflect_to_wall_${index}`, view.attacks[0]?.wall === index ? "take" : "");
}

/** @param {View} view @param {Scene} scene @param {number} seat */
function drawSeat(view, scene, seat) {
  const { cards, walls } = view.seats[seat];
  const out = walls.every((wall) => wall.fallen);
  return h("div", `seat${seat === scene.seat ? " mine" : ""}${out ? " out" : ""}`,
    scene.plate(seat, view.active === seat, out ? h("small", "", "out") : seat !== scene.seat && hiddenHand(cards)),
    h("div", "walls", walls.map((_, index) => drawWall(view, scene, seat, index))));
}

/** What is in the air, and the card that has just been played. @param {View} view @param {Scene} scene */
function air(view, scene) {
  const { kind = "", seat = -1, text = "" } = scene.event ?? {};
  const attacks = view.attacks.filter(({ pieces }) => pieces.length > 0);
  const played = ["shield", "mace", "deflect", "repair", "play", "discard"].includes(kind) && cardsIn(text)[0];
  /** @param {Attack} attack */
  const course = ({ sender, target, wall }) =>
    scene.words(`${scene.players > 2 ? `From Seat ${sender} at` : "At"} Seat ${target}'s wall ${wall}`);
  /** @type {(caption: string, cards: Card[], flying: boolean) => HTMLElement} */
  const group = (caption, cards, flying) => pile(caption, from(h("div", "volley", cards.map(drawCard)), flying && `seat${seat}`));
  return h("div", { class: "air", "data-spot": "air" },
    attacks.map((a) => group(course(a), a.pieces, kind === "throw" && a === attacks.at(-1))),
    view.loaded.length > 0 && group("Ready to throw", view.loaded, false),
    played && group(kind === "discard" ? "Discarded" : "Played", [played], true));
}

/** @param {View} view @param {Scene} scene */
function drawHand(view, scene) {
  const deflects = scene.moves.map(({ name }) => name).filter((name) => name.startsWith("deflect_"));
  return h("div", "hand", view.hand.map((card) => {
    const { kind } = card;
    const plays = kind.startsWith("trash") ? [`throw_${valueOf(card)}`, `load_${valueOf(card)}`] : [kind, `discard_${kind}`];
    // With two walls to deflect to, it is the wall that is clicked.
    return scene.offer(drawCard(card), ...plays, ...(kind === "deflect" && deflects.length === 1 ? deflects : []));
  }));
}

/** @param {number[]} counts */
const sum = (counts) => counts.reduce((a, b) => a + b, 0);

/** @type {Drawing<View>} */
export const war = {
  draw: (view, scene) => h("div", { class: "board war", "data-players": scene.players },
    h("div", "others", scene.others.map((seat) => drawSeat(view, scene, seat))),
    h("div", "middle",
      pile(`Draw: ${view.draw_pile}`, deck(view.draw_pile)), air(view, scene),
      pile(`Torch phase ${view.torch_phase}`, h("div", "card place", h("span", "", h("b", "", sum(view.recycle)), " to recycle"), h("span", "", h("b", "", sum(view.torched)), " torched")))),
    h("div", "home", drawSeat(view, scene, scene.seat), drawHand(view, scene))),

  prompt({ decision, attacks: [attack], loaded, burn_left }) {
    if (decision === "defend") {
      const piece = `Trash ${valueOf(attack.pieces[0])}`;
      return `Seat ${attack.sender} threw ${piece} at your wall ${attack.wall}. Defend, or take the hit?`;
    }
    return {
      mend: "Mend your walls before you attack, or pass.",
      burn: `Pick Trash to burn off your walls: up to ${burn_left} damage.`,
      attack: "Attack! What will you throw?",
      load: loaded.length > 0 ? `The Catapult holds ${count(loaded.length, "piece")}. Load more, or fire.` : "Load the Catapult.",
      discard: "You have no Trash to throw. Discard a card, and draw one.",
    }[decision] ?? "Pick the wall to aim at.";
  },

  opening: ({ view }) => ({
    ...view, hand: [], attacks: [], loaded: [], torch_phase: 1, recycle: [0], torched: [0],
    draw_pile: sum(view.rules.deck.map((/** @type {{copies: number}} */ row) => row.copies)),
    seats: view.seats.map((/** @type {View["seats"][0]} */ { walls }) => ({ cards: 0, walls: walls.map(() => ({ fallen: false, damage: 0, pieces: [] })) })),
  }),

  apply,

  isOut: (view, seat) => view.seats[seat].walls.every((wall) => wall.fallen) && view.seats.filter(({ walls }) => walls.some((wall) => !wall.fallen)).length > 1,

  beats: { turn: 0, draw: 0, torch: 0, end: 0, throw: 1.6, shield: 1.6, mace: 1.6, deflect: 1.6, fall: 1.6, repair: 1.6, out: 2 },

  // People count walls from 1, and torches show on the cards.
  reword: (text) => text.replace(/ \(\d torch(es)?\)/g, "").replace(/(?<=wall[ _])\d/g, (index) => String(Number(index) + 1)),

  numbered: /^(throw|load|target)/,

  explain: ({ name }) => (/^(mace|shield|catapult|repair|burn_\d)/.test(name) ? faceOf({ kind: name, torches: 0 }).text : undefined),

  labels: deckLabels,

  split: deckCounts,

  emblem: () => ["shield_2", "trash_3", "catapult"].map((kind) => drawCard({ kind, torches: 0 })),
};
