import { capital, h, percent, svg, times } from "../dom.js";
import { icon } from "../icons.js";
import { from } from "../scene.js";

/** @import { Drawing, Scene } from "../scene.js" */

/** @typedef {{count: number, batted: number, on_target: Record<string, number>}} Kind */
/**
 * @typedef {object} View
 * @property {{pieces: Record<string, Kind>}} rules
 * @property {string} decision
 * @property {number} thrower
 * @property {string} piece
 * @property {{score: number, pieces: Record<string, number>}[]} seats
 * @property {string} [guard] in playback, the lane that was guarded
 * @property {string} [aim] and the one that was thrown along
 */

const lanes = ["left", "centre", "right"];
const pieces = ["paper", "bottle", "can"];
/** @type {Record<string, string>} */
const outcomes = { score: "In!", batted: "Batted!", rim: "Off the rim", miss: "Missed" };

/** @param {string} piece */
const token = (piece) => h("span", { class: `litter ${piece}`, role: "img", "aria-label": piece }, icon(piece));

/** @param {string} [spot] */
function bin(spot) {
  return h("div", { class: "bin", "data-spot": spot, "aria-hidden": "true" },
    svg("svg", { viewBox: "0 0 100 110" },
      svg("path", { class: "tin", d: "M10 18l9 82c10 10 52 10 62 0l9-82z" }),
      svg("path", { class: "ribs", d: "M24 36l5 60M41 39l2 60M59 39l-2 60M76 36l-5 60" }),
      svg("ellipse", { class: "mouth", cx: 50, cy: 18, rx: 42, ry: 13 })));
}

/** A player's side: the pieces that they have left, and the bin that they guard. @param {View} view @param {Scene} scene @param {number} seat */
function side(view, scene, seat) {
  const { pieces: left, score } = view.seats[seat];
  const stock = pieces.filter((piece) => view.rules.pieces[piece].count > 0).map((piece) => {
    const heap = h("div", left[piece] > 0 ? "heap" : "heap empty", token(piece), h("small", "", `${capital(piece)} ×${left[piece]}`));
    return seat === scene.seat ? scene.offer(heap, `pick_${piece}`) : heap;
  });
  const landed = scene.event?.kind === "score" && scene.event.seat !== seat;
  const guarded = bin(`bin${seat}`);
  if (landed) guarded.prepend(from(token(view.piece), `seat${1 - seat}`));
  return h("div", "side", scene.plate(seat, view.thrower === seat, h("b", { class: "points", title: "Score" }, score)), guarded, h("div", "stock", stock));
}

/** @param {View} view @param {Scene} scene @param {string} lane */
function drawLane(view, scene, lane) {
  const kind = view.rules.pieces[view.piece];
  const outcome = view.aim === lane && outcomes[scene.event?.kind ?? ""];
  return scene.offer(h("div", `lane${outcome ? ` thrown ${scene.event?.kind}` : ""}`,
    h("span", "guard", view.guard === lane && from(h("span", "", icon("hand")), scene.event?.kind === "guard" && `bin${1 - view.thrower}`)),
    h("div", "", h("strong", "", outcome || capital(lane)), h("small", "", kind && `${percent(kind.on_target[lane])} on target`)),
    h("span", "run", outcome && scene.event?.kind !== "score" ? from(token(view.piece), `seat${view.thrower}`) : times(3, () => h("i", "")))),
  `aim_${lane}`, `guard_${lane}`);
}

/** @type {Drawing<View>} */
export const toss = {
  draw(view, scene) {
    const kind = view.rules.pieces[view.piece];
    return h("div", "board toss",
      side(view, scene, scene.others[0]),
      h("div", view.thrower === scene.others[0] ? "lanes incoming" : "lanes", lanes.map((lane) => drawLane(view, scene, lane))),
      h("p", "note", kind && [token(view.piece), `Batted away ${percent(kind.batted)} of the time in a guarded lane`]),
      side(view, scene, scene.seat));
  },

  prompt: ({ decision, piece, thrower }) => ({
    piece: "Your throw. Pick a piece.",
    aim: `Aim the ${piece}. Which lane will they leave open?`,
  })[decision] ?? `Seat ${thrower} is throwing the ${piece}. Which lane will you guard?`,

  opening({ view }) {
    const stock = () => Object.fromEntries(pieces.map((piece) => [piece, view.rules.pieces[piece].count]));
    return { ...view, seats: view.seats.map(() => ({ score: 0, pieces: stock() })) };
  },

  apply(view, { kind, seat, text }) {
    const lane = lanes.find((name) => text.includes(name));
    if (kind === "pick") {
      Object.assign(view, { thrower: seat, piece: pieces.find((name) => text.includes(name)), guard: undefined, aim: undefined });
      view.seats[seat].pieces[view.piece]--;
    }
    if (kind === "guard") view.guard = lane;
    if (kind in outcomes) view.aim = lane;
    if (kind === "score") view.seats[seat].score++;
  },

  beats: { pick: 0, aim: 0, end: 0, score: 2.4, batted: 2.4, rim: 2.4, miss: 2.4 },

  labels: Object.fromEntries([["rim", "Misses off the rim"], ...pieces.flatMap((piece) => [
    [`${piece}.count`, piece === "paper" ? "Balls of paper" : `${capital(piece)}s`],
    [`${piece}.on_target`, `${capital(piece)} on target`],
    [`${piece}.batted`, `${capital(piece)} batted away`],
  ])]),

  emblem: () => h("div", "toss", bin(), pieces.map(token)),
};
