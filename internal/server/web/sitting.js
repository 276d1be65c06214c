// One player at one table: the felt, the moves on offer and the log.

import { getHint, getTable, makeMove } from "./api.js";
import { h, percent, showError } from "./dom.js";
import { Scene, agentLabel, fly } from "./scene.js";

/** @import { GameEvent, Move, Table } from "./api.js" */
/** @import { Drawing } from "./scene.js" */

const maxLogLines = 400;
/** The server keeps this many events. A batch that long has lost its start, and cannot be played back. */
const maxEvents = 500;
const moveKeys = [..."1234567890"];

export class Sitting {
  #felt = h("section", { class: "felt", "aria-label": "Table" });
  #prompt = h("p", { id: "prompt", "aria-live": "polite" });
  #tools = h("div", "tools");
  #moves = h("div", { id: "moves", role: "group", "aria-labelledby": "prompt" });
  #advice = h("p", { id: "advice", "aria-live": "polite" });
  #log = h("ol", { id: "log", tabindex: 0, "aria-label": "What has happened" });
  element = h("div", "sitting", this.#felt,
    h("section", "dock", h("div", "asking", this.#prompt, this.#tools), this.#moves, this.#advice),
    h("aside", "", h("h2", "", "What has happened"), this.#log));

  /** Ends the playback in hand. */
  #skip = () => {};
  #usingKeys = false;

  /**
   * @param {Table} table
   * @param {Drawing<any>} drawing
   * @param {() => number} pace the milliseconds that an event stays up
   * @param {() => void} again deals another game
   */
  constructor(table, drawing, pace, again) {
    this.table = table;
    this.drawing = drawing;
    this.pace = pace;
    this.again = again;
    this.scene = new Scene(table, drawing);
    this.element.addEventListener("pointerdown", () => (this.#usingKeys = false));
    this.element.addEventListener("click", ({ target }) => this.#moveBy(target));
  }

  /** @param {boolean} replay */
  begin(replay) {
    for (const text of this.table.warnings ?? []) this.#log.append(h("li", "", `${text}.`));
    return this.#arrive(this.table, undefined, replay);
  }

  leave() {
    this.#skip();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[key];
    const buttons = [...this.#moves.querySelectorAll("button")];
    this.#usingKeys = true;
    if (step && buttons.length > 0 && target !== this.#log) {
      const at = buttons.findIndex((button) => button === target);
      buttons.at(at < 0 ? 0 : (at + step) % buttons.length)?.focus();
    } else if (event.repeat) return;
    else if (moveKeys.includes(key)) this.#move(this.scene.moves[moveKeys.indexOf(key)]);
    else if (key.toLowerCase() === "h") this.#askHint();
    else if (key.toLowerCase() === "s" || key === "Escape") this.#skip();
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
    if (!move) return;
    const before = this.table;
    this.scene.moves = [];
    this.element.dataset.state = "waiting";
    showError();
    let table;
    try {
      table = await makeMove(before, move);
    } catch (error) {
      // The move may have arrived all the same, or have been made in another tab.
      table = await getTable(before.id).catch(() => before);
      showError(error);
    }
    if (table.moves_made === before.moves_made) this.#offerMoves();
    else await this.#arrive(table, before.view, table.moves_made === before.moves_made + 1);
  }

  async #askHint() {
    const { table, scene } = this;
    if (scene.moves.length === 0) return;
    try {
      const hint = await getHint(table.id);
      if (scene.moves !== table.moves) return; // the player did not wait for it
      scene.hint = hint;
      this.#offerMoves();
    } catch (error) {
      showError(error);
    }
  }

  /** @param {Table} table @param {unknown} earlier the view before its events @param {boolean} replay */
  async #arrive(table, earlier, replay) {
    const { scene, drawing } = this;
    const view = structuredClone(table.view);
    let playing = replay && drawing.apply !== undefined && table.events.length < maxEvents;
    let wake = () => {};
    this.#skip = () => {
      playing = false;
      wake();
    };
    this.table = table;
    scene.hint = undefined;
    for (const line of this.#log.children) line.classList.remove("new");
    this.element.dataset.state = "playing";
    this.#advice.textContent = "";
    this.#moves.replaceChildren();
    this.#tools.replaceChildren(this.#button("skip", "Skip", "S", this.#skip));
    if (playing) drawing.rewind?.(view, earlier, table);

    for (const event of table.events) {
      const beats = drawing.beats?.[event.kind] ?? 1;
      this.#note(event, beats === 0);
      if (playing) drawing.apply?.(view, event);
      if (!playing || beats * this.pace() === 0) continue;
      scene.event = event;
      this.#prompt.textContent = scene.words(event.text);
      this.#draw(view);
      fly(this.#felt, 0.6 * this.pace());
      await new Promise((resolve) => {
        wake = () => resolve(undefined);
        setTimeout(wake, beats * this.pace());
      });
    }
    scene.event = undefined;
    this.#offerMoves();
  }

  /** @param {GameEvent} event @param {boolean} minor */
  #note(event, minor) {
    const { scene } = this;
    if (!minor) scene.said.set(event.seat, event);
    this.#log.append(h("li", { class: minor ? "new minor" : "new", "--seat": scene.colour(event.seat) }, scene.words(event.text)));
    if (this.#log.children.length > maxLogLines) this.#log.firstChild?.remove();
  }

  /** @param {unknown} view */
  #draw(view) {
    this.#felt.replaceChildren(this.drawing.draw(view, this.scene));
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  #offerMoves() {
    const { table, scene } = this;
    Object.assign(scene, { moves: table.moves, text: table.text, shares: table.result?.shares ?? [] });
    this.element.dataset.state = table.result ? "over" : "deciding";
    if (table.result) {
      this.#prompt.textContent = this.#verdict();
      this.#tools.replaceChildren();
      this.#moves.replaceChildren(this.#button("again", "Play again", "", this.again));
    } else {
      this.#prompt.textContent = scene.words(this.drawing.prompt(table.view, scene));
      this.#tools.replaceChildren(this.#button("hint", "Hint", "H", () => this.#askHint()));
      this.#moves.replaceChildren(...table.moves.map((move, i) => this.#moveButton(move, moveKeys[i])));
    }
    this.#advice.textContent = this.#adviceText();
    this.#draw(table.view);
    if (this.#usingKeys) this.#moves.querySelectorAll("button")[Math.max(0, table.moves.findIndex(({ action }) => action === scene.hint?.action))].focus();
  }

  /** @param {string} id @param {string} text @param {string} key @param {() => void} click */
  #button(id, text, key, click) {
    const button = h("button", { id, class: key ? undefined : "primary" }, key && h("kbd", "", key), text);
    button.onclick = click;
    return button;
  }

  /** @param {Move} move @param {string | undefined} key */
  #moveButton({ action, text }, key) {
    const { hint } = this.scene;
    const chance = hint?.probabilities?.[action];
    return h("button", { class: hint?.action === action ? "move advised" : "move", "data-action": action, "aria-keyshortcuts": key, "--chance": chance },
      key && h("kbd", "", key), this.scene.words(text), chance !== undefined && h("b", "", percent(chance)));
  }

  #adviceText() {
    const { hint, players } = this.scene;
    if (!hint) return "";
    const mixed = (hint.probabilities?.[hint.action] ?? 1) < 0.9;
    const advice = `${agentLabel(hint.agent)} ${mixed ? "mixes its moves, and this time " : ""}would choose: ${this.scene.words(hint.text)}.`;
    if (hint.value === undefined) return advice;
    const share = (hint.value * (players - 1) + 1) / players; // the reward, undone
    return `${advice} It puts your chance of winning at about ${percent(Math.min(1, Math.max(0, share)))}.`;
  }

  #verdict() {
    const { shares, seat, names } = this.scene;
    if (this.table.status === "truncated") return "The game went on too long, and was called off.";
    if (shares[seat] > 0) return shares[seat] === 1 ? "You won!" : "You share the win.";
    return `${names.filter((_, at) => shares[at] > 0).join(" and ")} won.`;
  }
}
