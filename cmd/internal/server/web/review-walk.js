// A walk through a finished game: a summary, and then each of the player's choices on the game's own drawing.

import { button, byId, capital, h } from "./dom.js";
import { Log } from "./log.js";
import { Chart } from "./review-chart.js";
import { Wording, isSure } from "./review-words.js";
import { Scene } from "./scene.js";

/** @import { Move, Step, Walked } from "./api.js" */
/** @import { Sitting } from "./sitting.js" */

/** The place before the first choice. */
const summary = -1;
const mostListed = 5;
/** Of the events that led to a position. */
const mostLogged = 200;

/** @param {Step} step @param {number | undefined} action */
const moveOf = ({ moves }, action) => moves.find((move) => move.action === action);

export class Walk {
  #at = summary;
  #felt = h("section", { class: "felt", "aria-label": "Table" });
  #account = h("div", { class: "account", "aria-live": "polite" });
  #previous = button({ id: "previous", "aria-label": "Previous choice" }, () => this.#go(this.#at - 1), "‹");
  #next = button({ id: "next", "aria-label": "Next choice" }, () => this.#go(this.#at + 1), "›");

  /** @param {Walked} walked @param {Sitting} sitting at the game's end @param {() => void} close */
  constructor(walked, sitting, close) {
    const { table, drawing, game } = sitting;
    this.walked = walked;
    this.close = close;
    this.result = sitting.scene.verdict(table.status);
    this.ending = table.events;
    this.scene = new Scene(table, drawing, game.agents);
    this.log = new Log(this.scene, []);
    this.wording = new Wording(walked, this.scene);
    /** The steps at which there was a choice. */
    this.steps = walked.steps.filter(({ moves }) => moves.length > 1);
    this.costliest = this.steps
      .filter(({ cost, instead }) => instead !== undefined && this.wording.isLoss(cost))
      .sort((a, b) => Number(isSure(b)) - Number(isSure(a)) || Number(b.cost?.mean) - Number(a.cost?.mean));
    this.chart = new Chart(this.steps, this.wording, (index) => index !== this.#at && this.#go(index));

    const controls = h("div", "controls",
      button({ id: "to-summary", "aria-keyshortcuts": "Home" }, () => this.#go(summary), "Summary"),
      button({ id: "close-review", "aria-keyshortcuts": "Escape" }, close, "Close"),
      this.steps.length > 0 &&
        h("div", { class: "stepper", "data-repeats": true }, this.chart.element, this.#previous, this.#next));
    const dock = h("section", "dock", this.#account, controls);
    this.element = h("div", "sitting walk", h("div", "stage", this.#felt, dock), this.log.element);
  }

  begin() {
    this.#go(summary);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, repeat } = event;
    const listed = this.costliest.slice(0, mostListed)[Number(key) - 1];
    const [before, after] = [this.#at - 1, this.#at + 1];
    const to = { ArrowLeft: before, ArrowRight: after, Home: summary, End: this.steps.length - 1 }[key];
    if (to !== undefined) this.#go(to);
    else if (listed) this.#go(this.steps.indexOf(listed));
    else if (!repeat && (key === "Escape" || key.toLowerCase() === "r")) this.close();
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #go(index) {
    if (index < summary || index >= this.steps.length) return;
    this.#at = index;
    this.element.dataset.state = index === summary ? "summary" : "choice";
    this.#previous.ariaDisabled = String(index === summary);
    this.#next.ariaDisabled = String(index === this.steps.length - 1);
    this.chart.point(index, index === summary ? "Summary" : this.#nameOf(this.steps[index]));
    this.#tellUpTo(this.steps[index]);
    if (index === summary) this.#showSummary();
    else this.#showStep(this.steps[index]);
    this.#keepFocus();
  }

  /** The button that was pressed may be gone. */
  #keepFocus() {
    const { activeElement } = document;
    if (activeElement !== document.body && activeElement?.checkVisibility()) return;
    (this.steps.length > 0 ? this.chart.element : byId("close-review")).focus({ preventScroll: true });
  }

  /** @param {Step} step */
  #nameOf(step) {
    return `Choice ${this.steps.indexOf(step) + 1} of ${this.steps.length}`;
  }

  /** @param {Step} step */
  #promptOf({ view }) {
    return this.scene.words(this.scene.drawing.prompt(view));
  }

  /** Has the log and the players say what they had said by a step, or else by the end. @param {Step} [step] */
  #tellUpTo(step) {
    const { log, walked: { steps } } = this;
    const earlier = (step ? steps.slice(0, steps.indexOf(step)) : steps).flatMap(({ events }) => events);
    this.scene.said.clear();
    log.restore(earlier.slice(-mostLogged));
    for (const event of step?.events ?? this.ending) log.add(event);
    log.list.scrollTop = log.list.scrollHeight;
  }

  #showSummary() {
    const { steps, wording, costliest, walked: { total } } = this;
    const listed = costliest.slice(0, mostListed);
    const heading = costliest.length === 1 ? "Your costliest move" : `Your ${listed.length} costliest moves`;
    this.#felt.replaceChildren(h("div", "summary",
      h("h2", "", this.result),
      h("p", "", wording.choices(steps)),
      steps.length > 0 && h("p", "total", wording.total(steps, total)),
      listed.length > 0 && [h("h3", "", heading), h("ol", "", listed.map((step, i) => this.#entry(step, i + 1)))],
      steps.length > 0 && total && h("p", "method", wording.method())));
    const bars = total ? "Each bar is one of your choices: the higher, the more it cost." : "Each mark is a choice.";
    this.#account.replaceChildren(steps.length > 0 ? h("p", "", `${bars} Pick one to see the table as it was.`) : "");
  }

  /** @param {Step} step one of the costliest @param {number} key */
  #entry(step, key) {
    const { scene, wording } = this;
    const [played, other] = [step.played, step.instead].map((action) => scene.words(moveOf(step, action)?.text ?? ""));
    const open = () => this.#go(this.steps.indexOf(step));
    const size = `${isSure(step) ? "" : "perhaps "}${wording.amount(step.cost?.mean ?? 0)}`;
    return h("li", "", button({ class: step.grade, "aria-keyshortcuts": key }, open, h("kbd", "", key),
      h("span", "",
        h("b", "", `${this.#nameOf(step)}: `, h("em", "", step.grade ? `${capital(step.grade)}, ${size}` : size)),
        h("small", "", this.#promptOf(step)),
        h("span", "", `You: ${played}. ${wording.otherMove(step)}: ${other}.`))));
  }

  /** @param {Step} step */
  #showStep(step) {
    const { scene, wording } = this;
    const marks = [
      { move: moveOf(step, step.played), kind: "played", label: "Your move", tag: "You" },
      { move: moveOf(step, step.instead), kind: "better", label: wording.otherMove(step), tag: "★" },
    ].flatMap(({ move, ...mark }) => (move ? [{ move, ...mark }] : []));
    scene.text = step.text;
    scene.moves = marks.map(({ move }) => move);
    this.#felt.replaceChildren(scene.drawing.draw(step.view, scene));
    for (const { move, kind, tag } of marks) this.#mark(move, kind, tag);
    this.#account.replaceChildren(
      h("p", { id: "prompt" }, h("b", "", `${this.#nameOf(step)}. `), this.#promptOf(step)),
      h("div", "marks", marks.map(({ move, kind, label }) =>
        h("p", kind, h("b", "", kind === "better" && "★ ", `${label}: `), scene.words(move.text)))),
      h("p", `verdict ${step.grade ?? ""}`, wording.verdict(step)));
  }

  /** Turns the drawing's offer of a move into a mark. @param {Move} move @param {string} kind @param {string} tag */
  #mark({ action }, kind, tag) {
    for (const [i, element] of [...this.#felt.querySelectorAll(`[data-action="${action}"]`)].entries()) {
      for (const name of ["role", "tabindex", "aria-label"]) element.removeAttribute(name);
      // Of cards that are alike, one is marked.
      element.classList.toggle("offered", i === 0);
      if (i > 0) continue;
      element.classList.add(kind);
      element.append(h("span", "tag", tag));
    }
  }
}
