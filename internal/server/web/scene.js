// What a game's drawing needs to know beside its view: who the players are, and what can be clicked.

import { capital, h, percent, times } from "./dom.js";

/** @import { GameEvent, Hint, Move, Table } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * How one game is shown. The server sends a view only when the player has to decide, so the moves
 * in between are played back from their events: `rewind` gives the view to start from, and `apply`
 * moves it on. The server's view always has the last word.
 * @template View
 * @typedef {object} Drawing
 * @property {(view: View, scene: Scene) => HTMLElement} draw
 * @property {(view: View, scene: Scene) => string} prompt what the player is asked
 * @property {(view: View, earlier: View | undefined, table: Table) => void} [rewind] earlier is the view before the events
 * @property {(view: View, event: GameEvent) => void} [apply]
 * @property {Record<string, number>} [beats] how long each kind of event stays up: 1 unless listed, and 0 for the log only
 * @property {(text: string) => string} [reword]
 * @property {(view: View) => string[]} [howToPlay]
 * @property {() => Child} [emblem]
 * @property {(served: Record<string, string>) => Record<string, string>} [offeredRules] what the lobby suggests
 */

const seatColours = ["#f3c65a", "#ff9580", "#85c4ff", "#d3a6ff", "#7fe3c0", "#ffa8d6"];

/** @param {string} name an agent's, as the server has it */
export function agentLabel(name) {
  const level = /^trained@level=(\w+)$/.exec(name);
  if (level) return `Trained (${level[1]})`;
  return /^[a-z]+$/.test(name) ? capital(name) : name;
}

export class Scene {
  /** The event that is being played back. @type {GameEvent | undefined} */
  event;
  /** The moves on offer, which are none during playback. @type {Move[]} */
  moves = [];
  /** @type {Hint | undefined} */
  hint;
  /** The last thing that each seat did. @type {Map<number, GameEvent>} */
  said = new Map();
  /** Each seat's share of the win, once the end has been shown. @type {number[]} */
  shares = [];
  /** The view as the server writes it. */
  text = "";

  /** @param {Table} table @param {Drawing<any>} drawing */
  constructor({ seat, agents }, drawing) {
    this.drawing = drawing;
    this.seat = seat;
    this.players = agents.length;
    /** The other seats, from the player's left. */
    this.others = times(this.players - 1, (i) => (seat + 1 + i) % this.players);
    this.names = agents.map((agent, at) => {
      const twins = this.others.filter((other) => agents[other] === agent);
      return at === seat ? "You" : agentLabel(agent) + (twins.length > 1 ? ` ${twins.indexOf(at) + 1}` : "");
    });
  }

  /** How many places to the player's left a seat is. @param {number} seat */
  left(seat) {
    return (seat - this.seat + this.players) % this.players;
  }

  /** @param {number} seat */
  colour(seat) {
    return seat < 0 ? undefined : seatColours[this.left(seat) % seatColours.length];
  }

  /** Puts names in the place of "Seat 1". @param {string} text */
  words(text) {
    const mine = text.startsWith(`Seat ${this.seat} `);
    return (this.drawing.reword?.(text) ?? text).replace(/Seat (\d+)('s)?/g, (whole, digits, owns, at) => {
      if (Number(digits) !== this.seat) return (this.names[digits] ?? whole) + (owns ?? "");
      const word = owns ? "your" : mine && at > 0 ? "yourself" : "you";
      return at === 0 ? capital(word) : word;
    });
  }

  /**
   * Makes an element stand for the first of the named moves that is on offer, if any is.
   * @param {HTMLElement} element
   * @param {string[]} names
   */
  offer(element, ...names) {
    const move = names.map((name) => this.moves.find((m) => m.name === name)).find(Boolean);
    if (!move) return element;
    const chance = this.hint?.probabilities?.[move.action];
    element.classList.add("offered");
    element.classList.toggle("advised", this.hint?.action === move.action);
    element.dataset.action = String(move.action);
    element.role = "button";
    element.tabIndex = 0;
    element.ariaLabel = element.title = this.words(move.text);
    if (chance) element.append(h("span", "chance", percent(chance)));
    return element;
  }

  /**
   * A player's name, whatever else is known of them, and what they last did.
   * @param {number} seat
   * @param {boolean} active
   * @param {Child[]} details
   */
  plate(seat, active, ...details) {
    const said = this.said.get(seat);
    const name = this.names[seat];
    return h("div", { class: "player", "--seat": this.colour(seat) },
      h("div", { class: `plate${active ? " active" : ""}`, "data-spot": `seat${seat}` },
        h("span", { class: "name", title: name }, name), ...details, this.shares[seat] > 0 && h("span", "winner", "Winner")),
      seat !== this.seat && h("p", said && said === this.event ? "said now" : "said", said && h("span", "", this.#withoutSubject(said))));
  }

  /** @param {GameEvent} event */
  #withoutSubject({ seat, text }) {
    const subject = `Seat ${seat} `;
    return this.words(text.startsWith(subject) ? capital(text.slice(subject.length)) : text);
  }
}

/**
 * Has an element fly in from a data-spot when it is first drawn, if there is one to fly from.
 * @param {HTMLElement} element
 * @param {string | false | undefined} spot
 */
export function from(element, spot) {
  if (spot) element.dataset.from = spot;
  return element;
}

/** Starts the flights that `from` asked for. @param {HTMLElement} root @param {number} duration */
export function fly(root, duration) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const element of root.querySelectorAll("[data-from]")) {
    const start = root.querySelector(`[data-spot="${element.getAttribute("data-from")}"]`)?.getBoundingClientRect();
    const end = element.getBoundingClientRect();
    if (!start) continue;
    const x = (start.left + start.right - end.left - end.right) / 2;
    const y = (start.top + start.bottom - end.top - end.bottom) / 2;
    element.animate({ translate: [`${x}px ${y}px`, "0 0"], zIndex: [9, 9] }, { duration, easing: "ease-out" });
  }
}
