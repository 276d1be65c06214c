// One player at one table. It is always in one phase, which alone decides what is shown and what can be done.

import { Refusal, getHint, getTable, makeMove } from "./api.js";
import { Dock, adviceOf } from "./dock.js";
import { button, h, sentence } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { Log } from "./log.js";
import { moments } from "./playback.js";
import { Review } from "./review.js";
import { Scene, fly } from "./scene.js";
import { plainWarning } from "./wording.js";

/** @import { Game, Move, Table, TableRequest } from "./api.js" */
/** @import { Content } from "./dock.js" */
/** @import { Line } from "./line.js" */
/** @import { Pacer } from "./pacer.js" */

/**
 * - playing: events are played back
 * - turning: the playback waits for the player to make a forced move by hand
 * - deciding: the player has a choice
 * - waiting: a request is under way
 * - stale: the server failed, so the table may be ahead of the page
 * - over: the result is shown
 * - gone: the server no longer has the table, or the player has left it
 * @typedef {"playing" | "turning" | "deciding" | "waiting" | "stale" | "over" | "gone"} Phase
 */

export const goneMessage = "This game is gone: it was ended in another tab, it lay idle too long, or the server was restarted.";
const movedOnMessage = "This game was played on in another tab or window, so the table has caught up with it.";

export class Sitting {
  #felt = h("section", { class: "felt", "aria-label": "Table" });
  /** @type {Phase} */
  #phase = "waiting";
  #usingKeys = false;
  #review = new Review(this);

  /**
   * @param {Table} table
   * @param {Game} game
   * @param {{line: Line, pacer: Pacer, alert: HTMLElement, deal: (request: TableRequest) => Promise<Refusal | undefined>}} page
   */
  constructor(table, game, page) {
    this.table = table;
    this.game = game;
    this.page = page;
    this.drawing = drawingOf(game.id);
    this.scene = new Scene(table, this.drawing, game.agents);
    this.dock = new Dock(this.scene, page.alert, game.actions ?? []);
    this.log = new Log(this.scene, (table.warnings ?? []).map((warning) => plainWarning(warning, game)));
    this.element = h("div", "sitting", h("div", "stage", this.#felt, this.dock.element), this.log.element);
    this.element.addEventListener("pointerdown", () => (this.#usingKeys = false));
    this.element.addEventListener("click", ({ target }) => this.#moveBy(target));
  }

  /** @param {boolean} isNew whether the table's events are still to be played back */
  begin(isNew) {
    const { table, log } = this;
    log.restore(table.earlier_events ?? []);
    if (isNew) return void this.#play(table);
    for (const event of table.events) log.add(event);
    this.#rest();
  }

  /** Whether leaving would lose a game, as far as the player can tell. */
  get isUnderWay() {
    return this.#phase !== "over" && this.#phase !== "gone";
  }

  leave() {
    this.#phase = "gone";
    this.#review.cancel();
    this.page.pacer.wake();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    this.#usingKeys = true;
    if (this.#phase === "over" && this.#review.press(event)) return;
    if (step && target !== this.log.list) this.dock.moveFocus(step);
    else if (event.repeat) return;
    else if (this.dock.keys.has(key)) this.#move(this.dock.keys.get(key));
    else if (key.toLowerCase() === "h") this.#askHint();
    else if (key.toLowerCase() === "s" || key === "Escape") this.page.pacer.skip();
    else if ((key === "Enter" || key === " ") && target instanceof HTMLElement && target.role === "button") this.#moveBy(target);
    else return;
    event.preventDefault();
  }

  /** @param {EventTarget | null} target */
  #moveBy(target) {
    const action = target instanceof Element && target.closest("[data-action]")?.getAttribute("data-action");
    this.#move(this.scene.moves.find((move) => String(move.action) === action));
  }

  /** @param {Move | undefined} move */
  async #move(move) {
    if (move && this.#phase === "turning") this.page.pacer.wake();
    if (!move || this.#phase !== "deciding") return;
    const [before, requestID] = [this.table, String(crypto.getRandomValues(new BigUint64Array(1)))];
    const table = await this.#ask((signal) => makeMove(before, move, requestID, signal));
    if (table) await this.#play(table, before.view);
  }

  async #askHint() {
    if (this.#phase !== "deciding") return;
    const hint = await this.#ask((signal) => getHint(this.table, signal));
    if (!hint) return;
    this.scene.hint = hint;
    this.#rest();
  }

  /** @param {string} [reason] to give if the table has moved on */
  async #catchUp(reason = "") {
    const table = await this.#ask((signal) => getTable(this.table.id, signal));
    if (!table) return;
    this.page.alert.replaceChildren(reason);
    this.table = table;
    this.scene.hint = undefined;
    this.begin(false);
  }

  async #dealAgain() {
    const phase = this.#phase;
    this.#review.cancel();
    this.#setPhase("waiting");
    if (await this.page.deal(this.table.request)) this.#setPhase(phase);
  }

  /**
   * Returns the server's answer, or else leads the table to the phase that its refusal calls for.
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} send
   */
  async #ask(send) {
    this.page.alert.replaceChildren();
    this.#setPhase("waiting");
    const answer = await this.page.line.ask(send);
    if (!(answer instanceof Refusal)) return answer;
    if (answer.status === 409) return void this.#catchUp(movedOnMessage);
    const [phase, prompt, main] = answer.status === 404
      ? /** @type {const} */ (["gone", goneMessage, this.#mainButton("again", "Deal again with the same rules", () => this.#dealAgain())])
      : /** @type {const} */ (["stale", sentence(answer.message), this.#mainButton("retry", "Try again", () => this.#catchUp())]);
    this.#enter(phase, this.table.view, [], { prompt, main });
  }

  /** Plays a table's events back, and comes to rest. @param {Table} table @param {unknown} [earlier] the view before them */
  async #play(table, earlier) {
    const { scene, log, page: { pacer } } = this;
    const skip = button({ id: "skip" }, () => pacer.skip(), h("kbd", "", "S"), "Skip");
    const result = this.#mainButton("result", "You are out. See the result", () => pacer.skip());
    this.table = table;
    scene.hint = undefined;
    log.age();
    for (const { view, event, chore, beats } of moments(table, earlier, scene, pacer, (happened) => log.add(happened))) {
      scene.event = event;
      if (chore) this.#enter("turning", view, [{ action: -1, ...chore }], { prompt: chore.prompt, tool: skip });
      else this.#enter("playing", view, [], { prompt: scene.words(event.text), tool: skip, main: this.drawing.isOut?.(view, scene.seat) && result });
      await pacer.wait(beats);
      if (this.#phase === "gone") return;
    }
    this.#rest();
  }

  /** Shows the server's own view, with the player's moves or the result. */
  #rest() {
    const { table, scene } = this;
    Object.assign(scene, { event: undefined, text: table.text, shares: table.result?.shares ?? [], ending: table.result ? table.events : [] });
    scene.scores = table.scored && table.result ? table.result.rewards : [];
    if (table.result) {
      const main = this.#mainButton("again", "Play again", () => this.#dealAgain());
      const tool = this.#review.button;
      this.#enter("over", table.view, [], { prompt: scene.verdict(table.status), note: scene.words(table.events.at(-1)?.text ?? ""), main, tool });
    } else {
      const tool = button({ id: "hint" }, () => this.#askHint(), h("kbd", "", "H"), "Hint");
      this.#enter("deciding", table.view, table.moves, { prompt: scene.words(this.drawing.prompt(table.view)), note: adviceOf(scene, table.moves), tool });
    }
  }

  /** @param {Phase} phase @param {unknown} view @param {Move[]} moves @param {Content} content */
  #enter(phase, view, moves, content) {
    this.#setPhase(phase);
    this.scene.moves = moves;
    this.dock.show(content);
    this.#felt.replaceChildren(this.drawing.draw(view, this.scene));
    this.log.list.scrollTop = this.log.list.scrollHeight;
    fly(this.#felt, 0.6 * this.page.pacer.beat);
    if (this.#usingKeys && !document.querySelector("dialog[open]")) this.dock.focus();
  }

  /** @param {Phase} phase */
  #setPhase(phase) {
    this.element.dataset.state = this.#phase = phase;
  }

  /** @param {string} id @param {string} text @param {() => void} click */
  #mainButton(id, text, click) {
    return button({ id, class: "primary" }, () => this.#phase !== "waiting" && click(), text);
  }
}
