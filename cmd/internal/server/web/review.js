// The Review button of a finished game. It waits for the server beside the result, which stays whatever goes wrong,
// and then puts a walk in the table's place until that is closed.

import { Refusal, getWalk } from "./api.js";
import { button, h, percent } from "./dom.js";
import { Walk } from "./review-walk.js";

/** @import { Progress, Walked } from "./api.js" */
/** @import { Sitting } from "./sitting.js" */

const stages = {
  learning: "Studying these rules, which is needed only once",
  pricing: "Playing your moves out",
  checking: "Taking a closer look",
};

/** @param {unknown} error */
function troubleOf(error) {
  if (!(error instanceof Refusal)) return "The server does not answer. Is it still running? Review tries again.";
  if (error.status !== 404) return "The review failed, and the server's log says why. Review tries again.";
  return "This game cannot be reviewed any more: it was closed, it lay idle too long, or the server was restarted.";
}

export class Review {
  button = button({ id: "ask-review", "aria-keyshortcuts": "R" }, () => this.open(), h("kbd", "", "R"), "Review");
  /** Set while the server is being waited for. @type {AbortController | undefined} */
  #asking;
  /** @type {Walk | undefined} */
  #walk;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.sitting = sitting;
  }

  async open() {
    if (this.#asking) return;
    this.#walk ??= await this.#fetch();
    if (!this.#walk) return;
    this.sitting.element.replaceWith(this.#walk.element);
    this.#walk.begin();
  }

  /** Stops waiting for the server. */
  cancel() {
    this.#asking?.abort();
  }

  /** Takes a key if it is the review's, and says whether it was. @param {KeyboardEvent} event */
  press(event) {
    if (this.#walk?.element.isConnected) this.#walk.press(event);
    else if (event.key.toLowerCase() !== "r" || event.repeat) return false;
    else this.open();
    return true;
  }

  #close() {
    const { element, log } = this.sitting;
    this.#walk?.element.replaceWith(element);
    log.list.scrollTop = log.list.scrollHeight;
    this.button.focus();
  }

  async #fetch() {
    const { alert } = this.sitting.page;
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const status = h("span", { class: "working", role: "progressbar", "aria-label": "Review" });
    alert.replaceChildren(status);
    this.button.ariaBusy = "true";
    try {
      return new Walk(await this.#wait(status, signal), this.sitting, () => this.#close());
    } catch (error) {
      if (!signal.aborted) alert.replaceChildren(troubleOf(error));
    } finally {
      status.remove();
      this.button.ariaBusy = null;
      this.#asking = undefined;
    }
  }

  /** @param {HTMLElement} status @param {AbortSignal} signal @returns {Promise<Walked>} */
  async #wait(status, signal) {
    const patience = 30_000; // milliseconds; the server answers within one second, if only with its progress
    /** @type {Progress} */
    let progress = { stage: "pricing", done: 0 };
    for (;;) {
      status.textContent = `${stages[progress.stage]}… ${percent(progress.done)}`;
      status.ariaValueNow = String(Math.round(100 * progress.done));
      status.style.setProperty("--done", String(progress.done));
      const answer = await getWalk(this.sitting.table.id, AbortSignal.any([signal, AbortSignal.timeout(patience)]));
      if (!("progress" in answer)) return answer;
      progress = answer.progress;
    }
  }
}
