import { h } from "../dom.js";
import { toss } from "./toss.js";
import { traders } from "./traders.js";
import { trash } from "./trash.js";
import { war } from "./war.js";

/** @import { Drawing } from "../scene.js" */

/** @type {Record<string, Drawing<any>>} */
const drawings = { trash, war, traders, toss };

/** Any other game is shown as its view's text. @type {Drawing<unknown>} */
const text = {
  draw: (_, scene) => h("div", "board",
    h("div", "others", scene.others.map((seat) => scene.plate(seat, false, h("small", "", `Seat ${seat}`)))),
    h("pre", "view", scene.text),
    scene.plate(scene.seat, scene.moves.length > 0, h("small", "", `Seat ${scene.seat}`))),
  prompt: () => "Your move.",
};

export const drawnGames = Object.keys(drawings);

/** @param {string} game */
export function drawingOf(game) {
  return drawnGames.includes(game) ? drawings[game] : text;
}
