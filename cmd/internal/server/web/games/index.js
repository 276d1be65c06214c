import { h } from "../dom.js";
import { kuhn, leduc } from "./poker.js";
import { toss } from "./toss.js";
import { traders } from "./traders.js";
import { trash } from "./trash.js";
import { war } from "./war.js";

/** @import { Drawing, Scene } from "../scene.js" */

/**
 * Where a player sits, in the terms of the view's text: by number if that has any.
 * @param {Scene} scene
 * @param {number} seat
 */
function placeOf({ text, others }, seat) {
  if (/\bseat \d/i.test(text)) return `Seat ${seat}`;
  if (others.length > 1 && seat === others[0]) return "on your left";
  return others.length > 1 && seat === others.at(-1) && "on your right";
}

/** @param {Scene} scene @param {number} seat */
function plate(scene, seat) {
  const active = scene.event ? scene.event.seat === seat : seat === scene.seat && scene.moves.length > 0;
  const place = placeOf(scene, seat);
  return scene.plate(seat, active, place && h("small", "", place));
}

/** A game without a drawing is shown as its view's text, which in playback is the last one. @type {Drawing<unknown>} */
const text = {
  draw: (_, scene) => h("div", "board text",
    h("div", "others", scene.others.map((seat) => plate(scene, seat))),
    scene.text && h("pre", scene.event ? "view past" : "view", scene.text),
    plate(scene, scene.seat)),
  prompt: () => "Your move.",
};

const drawn = { trash, war, traders, toss, kuhn, leduc };
export const drawnGames = Object.keys(drawn);

/** @type {Map<string, Drawing<any>>} */
const drawings = new Map(Object.entries(drawn));

/** @param {string} game */
export function drawingOf(game) {
  return drawings.get(game) ?? text;
}
