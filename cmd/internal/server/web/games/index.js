import { h } from "../dom.js";
import { kuhn, leduc } from "./poker.js";
import { toss } from "./toss.js";
import { traders } from "./traders.js";
import { trash } from "./trash.js";
import { war } from "./war.js";

/** @import { Drawing } from "../scene.js" */

/** A game without a drawing is shown as its view's text. @type {Drawing<unknown>} */
const text = {
  draw: (_, scene) => h("div", "board",
    h("div", "others", scene.others.map((seat) => scene.plate(seat, false, h("small", "", `Seat ${seat}`)))),
    h("pre", "view", scene.text),
    scene.plate(scene.seat, scene.moves.length > 0, h("small", "", `Seat ${scene.seat}`))),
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
