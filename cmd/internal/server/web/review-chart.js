// A bar for each of the player's choices: up for what it cost, and down for what it gained. It is also the slider
// that chooses among them.

import { h, svg } from "./dom.js";

/** @import { Step } from "./api.js" */
/** @import { Wording } from "./review-words.js" */

/** How far a finger may miss a thin bar, in pixels. */
const reach = 8;

export class Chart {
  #cursor = h("i", "cursor");

  /** @param {Step[]} steps @param {Wording} wording @param {(index: number) => void} choose */
  constructor(steps, wording, choose) {
    this.costs = steps.map(({ cost }) => cost?.mean ?? 0);
    // The top is no lower than the intervals reach, so that noise does not look like a loss.
    const top = Math.max(0, ...steps.map(({ cost }) => (cost ? Math.max(cost.mean, cost.ci95[1] - cost.mean) : 0)));
    const depth = -Math.min(0, ...this.costs);
    const unit = (top + depth) / 100 || 1;
    const zero = top > 0 ? top / unit : 50;
    const bars = steps.map((step, i) => {
      const height = this.costs[i] / unit;
      const differs = step.instead !== undefined && height >= 0;
      return svg("rect", {
        class: `bar ${step.grade ?? (differs ? "doubtful" : "sound")}`,
        x: i + 0.12, width: 0.76, y: zero - Math.max(height, 0) - 2, height: Math.abs(height) + 4,
      });
    });
    const axis = svg("path", { class: "axis", d: `M0 ${zero}H${steps.length}` });
    this.plot = h("div", { class: "plot", "--steps": steps.length }, this.#cursor,
      svg("svg", { viewBox: `0 -3 ${steps.length} 106`, preserveAspectRatio: "none" }, bars, axis));
    const slider = { role: "slider", tabindex: 0, "aria-valuemin": 0, "aria-valuemax": steps.length };
    this.element = h("div", { class: "costs", "aria-label": "What each choice cost", ...slider },
      top > 0 && h("small", "scale", wording.figure(top)), this.plot);

    let pressedAt = 0;
    this.plot.onpointerdown = (event) => {
      pressedAt = event.x;
      this.plot.setPointerCapture(event.pointerId);
      choose(this.#costliestNear(event.x));
    };
    this.plot.onpointermove = (event) => {
      if (!this.plot.hasPointerCapture(event.pointerId) || Math.abs(event.x - pressedAt) < reach) return;
      pressedAt = Infinity; // it is a drag from here on
      choose(this.#indexAt(event.x));
    };
  }

  /** @param {number} index of a step, or -1 for none @param {string} name */
  point(index, name) {
    this.#cursor.hidden = index < 0;
    this.#cursor.style.setProperty("--at", String(index));
    this.element.ariaValueNow = String(index + 1);
    this.element.ariaValueText = name;
  }

  /** @param {number} x */
  #indexAt(x) {
    const { left, width } = this.plot.getBoundingClientRect();
    return Math.max(0, Math.min(this.costs.length - 1, Math.floor(((x - left) / width) * this.costs.length)));
  }

  /** A press among thin bars is meant for the tallest. @param {number} x */
  #costliestNear(x) {
    let best = this.#indexAt(x);
    if (this.plot.clientWidth / this.costs.length >= reach) return best;
    for (let i = this.#indexAt(x - reach); i <= this.#indexAt(x + reach); i++) {
      if (this.costs[i] > this.costs[best]) best = i;
    }
    return best;
  }
}
