// What a review says. A cost is an estimate, so a sentence claims no more than its interval allows.

import { capital, count, sentence } from "./dom.js";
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
    const hints = hinted > 0 ? `, and followed the hint in ${hinted}` : "";
    const share = differing === steps.length ? "all" : differing || "none";
    return `${made}${hints}. In ${share} of them ${adviser} prefers another move.`;
  }

  /** What they cost together. @param {Step[]} steps at least one @param {Cost | undefined} total */
  total(steps, total) {
    if (!total) return "This game cannot tell what a move cost, but you can step through your choices.";
    const subject = steps.length === 1 ? "it" : "together they";
    const compared = `Compared with ${this.adviser}'s play, ${subject}`;
    if (total.ci95[1] < 0) {
      return `${compared} gained ${this.#about({ mean: -total.mean, ci95: [-total.ci95[1], -total.ci95[0]] })}.`;
    }
    if (!this.isLoss(total)) return `${compared} lost nothing that could be measured.`;
    if (isSure(total)) return `${compared} cost ${this.#about(total)}.`;
    return `${compared} may have cost ${this.#about(total)}.`;
  }

  /** How the costs were found, and how to read them. */
  method() {
    const meaning = this.unit ? "" : "A cost of 10% of a win turns a 50% chance into 40%. ";
    return `${meaning}${this.adviser} played each move out many times, with the cards that you could not see dealt anew. ` +
      "The true cost lies within the brackets 19 times in 20.";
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
      return sentence(`${adviser} makes this move too${often}`);
    }
    if (!cost) return `${adviser} prefers another move.`;
    if (!this.isLoss(cost)) return `${adviser} prefers another move, but yours lost nothing that could be measured.`;
    return `It ${isSure(cost) ? "cost" : "may have cost"} ${this.#about(cost)}.`;
  }

  /** What to call the move that is shown beside the player's. @param {Step} step */
  otherMove({ cost }) {
    if (!this.isLoss(cost)) return "Preferred";
    return isSure(cost) ? "Better" : "Seems better";
  }
}
