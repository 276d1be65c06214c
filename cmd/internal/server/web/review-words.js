// What a review says. A cost is an estimate, so a sentence claims no more than its interval allows.

import { capital, count } from "./dom.js";
import { agentLabel } from "./names.js";

/** @import { Cost, Step, Walked } from "./api.js" */
/** @import { Scene } from "./scene.js" */

/** Whether something was surely lost. @param {Cost | undefined} cost */
export const isSure = (cost) => cost !== undefined && cost.ci95[0] > 0;

export class Wording {
  /** @param {Walked} walked @param {Scene} scene */
  constructor({ reference, points }, scene) {
    this.adviser = agentLabel(reference, scene.served);
    /** It is undefined where costs are chances of winning. */
    this.unit = points ? scene.drawing.unit ?? "point" : undefined;
  }

  /** Like "12%" or "−0.45". @param {number} x */
  figure(x) {
    const digits = this.unit ? Number(x.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 6 }) : null;
    return (digits ?? `${Math.round(100 * x)}%`).replace("-", "−");
  }

  /** Like "12% of a win" or "0.45 chips". @param {number} x */
  amount(x) {
    const figure = this.figure(x);
    return this.unit ? `${figure} ${this.unit}${figure === "1" ? "" : "s"}` : `${figure} of a win`;
  }

  /** Whether a cost is a loss that does not round to nothing. @param {Cost | undefined} cost */
  isLoss(cost) {
    return cost !== undefined && cost.mean >= (this.unit ? Number.MIN_VALUE : 0.005);
  }

  /** Like "about 12% of a win (3% to 21%)". @param {Cost} cost */
  #about({ mean, ci95 }) {
    const [low, high] = ci95.map((x) => this.figure(x));
    return `about ${this.amount(mean)}${low === high ? "" : ` (${low} to ${high})`}`;
  }

  /** How many choices there were, and how they compare with the adviser's. @param {Step[]} steps */
  choices(steps) {
    const { adviser } = this;
    const hinted = steps.filter((step) => step.hinted).length;
    const differing = steps.filter((step) => step.instead !== undefined && !step.hinted).length;
    if (steps.length === 0) return "You had no choice to make in this game, so there is nothing to review.";
    if (steps.length === 1) {
      if (hinted) return "You made one choice, and followed the hint.";
      return `You made one choice, and ${adviser} ${differing ? "prefers another move" : "plays it that way too"}.`;
    }
    const made = `You made ${count(steps.length, "choice")}`;
    if (hinted === steps.length) return `${made}, and followed the hint every time.`;
    const share = differing === steps.length ? "all" : differing || "none";
    if (hinted === 0) return `${made}, and ${adviser} prefers another move in ${share} of them.`;
    return `${made}. You followed the hint in ${hinted}, and ${adviser} prefers another move in ${share}.`;
  }

  /** What they cost together. @param {Step[]} steps at least one @param {Cost | undefined} total */
  total(steps, total) {
    if (!total) return "This game cannot tell what a move cost, but you can step through your choices.";
    return `${steps.length === 1 ? "It" : "Together they"} ${this.#outcome(total)}, compared with ${this.adviser}'s play.`;
  }

  /** Like "may have cost about 2% of a win (−3% to 7%)". @param {Cost} cost */
  #outcome(cost) {
    const { mean, ci95: [low, high] } = cost;
    if (high < 0) return `gained ${this.#about({ mean: -mean, ci95: [-high, -low] })}`;
    if (!this.isLoss(cost)) return "lost nothing that could be measured";
    return `${isSure(cost) ? "cost" : "may have cost"} ${this.#about(cost)}`;
  }

  /** How the costs were found, and how to read them. */
  method() {
    const meaning = this.unit ? "" : "A cost of 10% of a win turns a 50% chance into 40%. ";
    return `${meaning}${this.adviser} played each move out many times, with the cards that you could not see dealt anew. ` +
      "The brackets are 95% intervals: where one takes in 0, the loss is not certain.";
  }

  /** The verdict on one move. @param {Step} step */
  verdict({ cost, grade, hinted, instead, agreement }) {
    const { adviser } = this;
    if (cost && grade) return `${capital(grade)}: it cost ${this.#about(cost)}.`;
    if (hinted) {
      return `You followed the hint.${cost && instead !== undefined ? ` It still cost ${this.#about(cost)}.` : ""}`;
    }
    if (instead === undefined) {
      const often = agreement > 0.95 ? "" : `, about ${Math.round(100 * agreement)}% of the time`;
      return `${adviser} makes this move too${often}.`;
    }
    if (!cost) return `${adviser} prefers another move.`;
    if (this.isLoss(cost)) return `It ${this.#outcome(cost)}.`;
    return `${adviser} prefers another move, but yours ${this.#outcome(cost)}.`;
  }

  /** What to call the move that is shown beside the player's. @param {Step} step */
  otherMove({ cost }) {
    if (!this.isLoss(cost)) return "Preferred";
    return isSure(cost) ? "Better" : "Seems better";
  }
}
