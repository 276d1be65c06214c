// The dialog that shows where a player's game was lost.

import { byId, count, h, percent } from "./dom.js";
import { agentLabel } from "./names.js";

/** @import { Mistake, Review } from "./api.js" */
/** @import { Scene } from "./scene.js" */

const mostShown = 5;

/** @param {Mistake} move @param {boolean} inPoints @param {Scene} scene */
function mistake(move, inPoints, scene) {
  const [cost, low, high] = [move.cost, ...move.ci95].map((x) => (inPoints ? x.toFixed(2) : percent(x)));
  return h("section", "",
    h("h3", "", `${move.blunder ? "Blunder" : "Mistake"}: it cost ${cost} ${inPoints ? "points" : "of a win"} (${low} to ${high})`),
    h("p", "", `You chose: ${scene.words(move.played_text)}.`),
    h("p", "", `Better was: ${scene.words(move.best_text)}.`),
    h("details", "", h("summary", "", "The table then"), h("pre", "", scene.drawing.reword?.(move.position) ?? move.position)));
}

/** @param {Review} review @param {Scene} scene */
export function showReview({ reference, points, missing, agents: [{ decisions, agreement }], moves }, scene) {
  const adviser = agentLabel(reference, scene.served);
  const method = `Each move was played out by ${adviser} many times, with the cards that you could not see dealt anew. The ranges are 95% intervals.`;
  byId("review-text").replaceChildren(
    h("p", "", `You made ${count(decisions, "choice")}.`, decisions > 0 && ` ${adviser} would have made ${percent(agreement)} of them.`),
    h("p", "", missing ? "This game cannot tell what a move was worth." : moves.length > 0 ? method : "None of them was found to cost much."),
    ...moves.slice(0, mostShown).map((move) => mistake(move, points, scene)));
  /** @type {HTMLDialogElement} */ (byId("review")).showModal();
  byId("review").scrollTop = 0;
}
