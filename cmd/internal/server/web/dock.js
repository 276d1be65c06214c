// The panel beside the felt: what the player is asked, and a button for each answer.

import { h, percent } from "./dom.js";
import { isUnderPointer } from "./echo.js";
import { agentLabel } from "./names.js";

/** @import { Move } from "./api.js" */
/** @import { Scene } from "./scene.js" */

/** @typedef {{prompt: string, note?: string, tool?: HTMLElement, main?: HTMLElement | false}} Content main stands in for the moves */

const digits = [..."1234567890"];

/**
 * Gives a move about slot 4, 4 coins or the card 4 the key 4. The rest get the keys that are left. Unless the
 * drawing says which moves are numbered, any number in a name counts, and no other key is put beside it.
 * @param {Scene} scene
 * @param {string[]} actions the names of all the game's moves
 */
function keysOf({ moves, drawing }, actions) {
  /** @type {Map<string, Move>} */
  const keys = new Map();
  for (const move of moves.filter(({ name }) => drawing.numbered?.test(name) ?? true)) {
    const key = digits[Number(/(\d+)\W*$/.exec(drawing.reword?.(move.name) ?? move.name)?.[1]) - 1];
    if (key && !keys.has(key)) keys.set(key, move);
  }
  const numbered = [...keys.values()];
  for (const move of moves.filter((other) => !numbered.includes(other))) {
    const key = digits.find((digit) => !keys.has(digit) && !actions.includes(digit));
    if (key && (drawing.numbered || !/\d/.test(move.name))) keys.set(key, move);
  }
  return keys;
}

/** The words that many moves all begin with, which a small screen leaves out. @param {Scene} scene */
function leadOf(scene) {
  const many = 7;
  if (scene.moves.length < many) return "";
  const texts = scene.moves.map(({ text }) => scene.words(text));
  let lead = "";
  for (const word of texts[0].split(/(?<= )/).slice(0, -1)) {
    if (!texts.every((text) => text.startsWith(lead + word))) break;
    lead += word;
  }
  return lead;
}

/** How often the adviser makes each move, if it makes more than one. @param {Scene} scene */
const mixOf = ({ hint }) => (hint?.probabilities && hint.probabilities[hint.action] < 0.995 ? hint.probabilities : undefined);

/**
 * The hint in words. It gives no chance of winning, since a policy's value holds only for the tables and players of its training.
 * @param {Scene} scene
 * @param {Move[]} moves
 */
export function adviceOf(scene, moves) {
  const { hint } = scene;
  if (!hint) return "";
  const [adviser, move, mix] = [agentLabel(hint.agent, scene.served), scene.words(hint.text), mixOf(scene)];
  if (!mix) return `${adviser} suggests: ${move}.`;
  const choice = moves.every(({ action }) => mix[action] === mix[hint.action]) ? "has no favourite here" : `favours: ${move}`;
  return `${adviser} ${choice}. The figures say how often it picks each move.`;
}

export class Dock {
  #prompt = h("p", { id: "prompt", "aria-live": "polite" });
  #tools = h("div", "tools");
  #moves = h("div", { id: "moves", role: "group", "aria-labelledby": "prompt" });
  #advice = h("p", { id: "advice", "aria-live": "polite" });
  /** The moves on offer, by their keys. @type {Map<string, Move>} */
  keys = new Map();

  /** @param {Scene} scene @param {HTMLElement} alert @param {string[]} actions the names of all the game's moves */
  constructor(scene, alert, actions) {
    this.scene = scene;
    this.actions = actions;
    this.element = h("section", "dock", alert, h("div", "asking", this.#prompt, this.#tools), this.#advice, this.#moves);
  }

  /** @param {Content} content */
  show({ prompt, note = "", tool, main }) {
    this.keys = keysOf(this.scene, this.actions);
    this.#prompt.textContent = prompt;
    this.#advice.textContent = note;
    // A button that stays is left in place, or a click on it could fall between two moments.
    if (this.#tools.firstChild !== tool) this.#tools.replaceChildren(tool ?? "");
    if (this.#moves.firstChild === main) return;
    const lead = leadOf(this.scene);
    this.#moves.replaceChildren(...(main ? [main] : this.scene.moves.map((move) => this.#moveButton(move, lead))));
    if (main) this.#keepFromPointer(main);
  }

  /** A main button may end a game, so it comes up where a click too many misses it. @param {HTMLElement} main */
  #keepFromPointer(main) {
    for (const place of ["middle", "start", "end"]) {
      main.dataset.place = place;
      if (!isUnderPointer(main)) return;
    }
  }

  /** Puts the focus on the advised button, or else the first. Beside a main button, the tool is the safer one. */
  focus() {
    const tool = this.#moves.querySelector(".primary") && this.#tools.querySelector("button");
    const move = /** @type {HTMLElement | null} */ (this.#moves.querySelector(".advised"));
    (tool ?? move ?? this.#moves.querySelector("button"))?.focus();
  }

  /** Moves the focus so many buttons on. @param {number} step */
  moveFocus(step) {
    const buttons = [...this.#moves.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button === document.activeElement);
    buttons.at(at < 0 ? 0 : (at + step) % buttons.length)?.focus();
  }

  /** @param {Move} move @param {string} lead */
  #moveButton(move, lead) {
    const { scene } = this;
    const key = digits.find((digit) => this.keys.get(digit) === move);
    const often = mixOf(scene)?.[move.action];
    const meaning = scene.drawing.explain?.(move);
    const words = scene.words(move.text);
    const attributes = {
      class: scene.hint?.action === move.action ? "move advised" : "move",
      "data-action": move.action, "aria-keyshortcuts": key, "--often": often,
    };
    return h("button", attributes, key && h("kbd", "", key),
      h("span", "", lead && h("span", "lead", lead), words.slice(lead.length),
        often !== undefined ? h("b", "", `picked ${percent(often)}`) : meaning && h("small", "", meaning)));
  }
}
