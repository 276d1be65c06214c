// What a review says. A cost is an estimate, so a sentence claims no more than its interval allows.

import { capital } from "./dom.js";
import { agentLabel } from "./names.js";

/** @import { Cost, Step, Walked } from "./api.js" */
/** @import { Scene } from "./scene.js" */

/**
 * Whether a move's cost stood up to a second look. Of many moves, a few look costly at the first by chance.
 * @param {Step} step
 */
export const isSure = ({ grade, hinted, instead }) => grade !== undefined || (hinted === true && instead !== undefined);

const noLoss = "lost nothing that could be measured";

export class Wording {
  /** @param {Walked} walked @param {Scene} scene */
  constructor({ reference, points }, scene) {
    this.adviser = agentLabel(reference, scene.served);
    this.isRandom = reference === "random";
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
    if (steps.length === 0) return "You had no choice to make in this game, so there is nothing to review.";
    if (steps.length === 1) {
      const [{ hinted, grade, instead }] = steps;
      if (hinted || grade) return `You made one choice, and ${hinted ? "followed the hint" : `it was a ${grade}`}.`;
      return `You made one choice, and ${adviser} ${instead === undefined ? "makes it too" : "prefers another move"}.`;
    }
    const hinted = steps.filter((step) => step.hinted).length;
    const mistakes = steps.filter((step) => step.grade).length;
    const differing = steps.filter((step) => step.instead !== undefined && !isSure(step)).length;
    const hints = hinted === steps.length ? "every time" : `in ${hinted}`;
    const wrong = mistakes === 1 ? "one was a mistake" : `${mistakes} were mistakes`;
    return [
      `You made ${steps.length} choices${hinted > 0 ? `, and followed the hint ${hints}` : ""}.`,
      mistakes > 0 && `Of ${hinted > 0 ? "the rest" : "those"}, ${wrong}.`,
      differing > 0 && `${adviser} prefers another move in ${differing}${mistakes > 0 ? " more" : ""}.`,
    ].filter(Boolean).join(" ");
  }

  /** What they cost together. @param {Step[]} steps at least one @param {Cost | undefined} total */
  total(steps, total) {
    if (!total) return "This game cannot tell what a move cost, but you can step through your choices.";
    const outcome = this.#outcome(total, steps.some(({ instead }) => instead !== undefined));
    return `${steps.length === 1 ? "It" : "Together they"} ${outcome}, compared with ${this.adviser}'s play.`;
  }

  /** @param {Cost} total @param {boolean} differed whether the adviser prefers another move anywhere */
  #outcome(total, differed) {
    const { mean, ci95: [low, high] } = total;
    if (high < 0) return `gained ${this.#about({ mean: -mean, ci95: [-high, -low] })}`;
    if (this.isLoss(total) && low > 0) return `cost ${this.#about(total)}`;
    return this.isLoss(total) && differed ? `may have cost ${this.#about(total)}` : noLoss;
  }

  /** How the costs were found, and how to read them. */
  method() {
    const meaning = this.unit ? "" : "A cost of 10% of a win turns a 50% chance into 40%. ";
    const yardstick = this.isRandom ? "This game has no better player yet to judge by. " : "";
    return `${meaning}${this.adviser} played each move out many times, with the cards that you could not see ` +
      `dealt anew. ${yardstick}The brackets are 95% intervals: where one takes in 0, the loss is not certain.`;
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
    if (this.isLoss(cost)) return `It may have cost ${this.#about(cost)}.`;
    return `${adviser} prefers another move, but yours ${noLoss}.`;
  }

  /** What to call the move that is shown beside the player's. @param {Step} step */
  otherMove(step) {
    if (isSure(step)) return "Better";
    return this.isLoss(step.cost) ? "Seems better" : "Preferred";
  }
}
