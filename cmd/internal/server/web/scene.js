// What a game's drawing needs to know beside its view: who the players are, and what can be clicked.

import { capital, h, times } from "./dom.js";
import { agentLabel, othersNames } from "./names.js";

/** @import { GameEvent, Hint, Move, Option, Rules, Table } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** @typedef {{prompt: string, name: string, text: string}} Chore a forced move, named and worded like a Move */

/**
 * A rule that is too long to type, and so is shown as several options.
 * @typedef {object} Split
 * @property {string} rule
 * @property {Option[]} options
 * @property {(value: string) => Rules} parts
 * @property {(parts: Rules, served?: string) => string} join lays some parts over the server's value
 * @property {(remark: string) => string} reword makes a remark of the server's speak of the parts
 */

/**
 * How one game is shown. For playback, `apply` moves the player's last view on by an event, and
 * `opening` gives the view before the first. The server's view always has the last word.
 * @template View
 * @typedef {object} Drawing
 * @property {(view: View, scene: Scene) => HTMLElement} draw
 * @property {(view: View) => string} prompt what the player is asked
 * @property {(table: Table) => View} [opening]
 * @property {(view: View, event: GameEvent) => void} [apply]
 * @property {(view: View, event: GameEvent) => Chore | undefined} [chore] what the player does by hand to bring their event about
 * @property {(view: View, seat: number) => boolean} [isOut]
 * @property {Record<string, number>} [beats] how long each kind of event stays up: 1 unless listed, and 0 for the log only
 * @property {string} [unit] what a game of points is played for, like "chip"
 * @property {(text: string) => string} [reword]
 * @property {RegExp} [numbered] the names of the moves whose key is the number that they end in; by default all
 * @property {(move: Move) => string | undefined} [explain] what a move does
 * @property {string} [tip] on playing it at this table
 * @property {Record<string, string>} [labels] of the options whose names are not a player's words
 * @property {Split} [split]
 * @property {() => Child} [emblem]
 * @property {(served: Rules) => Rules} [offeredRules] what the lobby suggests
 * @property {(chosen: Rules, changed: string) => void} [reconcile] makes earlier choices agree with the last
 */

const seatColours = ["#f3c65a", "#ff9580", "#85c4ff", "#d3a6ff", "#7fe3c0", "#ffa8d6"];

/** Finds the second name in a sentence like "Seat 1 played it on Seat 1". */
const onItself = /^(Seat (\d+) [^,]* (?:on|at|to|with|for) )Seat \2\b(?!'s)/;

/** @param {number} score */
const scoreText = (score) => String(Number(score.toPrecision(10)));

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
  /** Each seat's score, once the end of a game of scores has been shown. @type {number[]} */
  scores = [];
  /** The last events of the game, once the end has been shown. @type {GameEvent[]} */
  ending = [];
  /** The view as the server writes it. */
  text = "";

  /** @param {Table} table @param {Drawing<any>} drawing @param {string[]} served all the agents of the game */
  constructor({ seat, agents, teams }, drawing, served) {
    this.drawing = drawing;
    this.served = served;
    this.seat = seat;
    this.agents = agents;
    this.players = agents.length;
    /** The other seats, from the player's left. */
    this.others = times(this.players - 1, (i) => (seat + 1 + i) % this.players);
    /** The other seats of the player's team. */
    this.partners = this.others.filter((other) => teams && teams[other] === teams[seat]);
    const rivals = this.others.map((other) => (this.partners.includes(other) ? undefined : agents[other]));
    const names = ["You", ...othersNames(rivals, served)];
    this.names = agents.map((_, at) => names[this.left(at)]);
  }

  /** @param {GameEvent} event */
  beats({ kind }) {
    return this.drawing.beats?.[kind] ?? 1;
  }

  /** @param {Table["status"]} status */
  verdict(status) {
    const { scores, seat, partners } = this;
    const who = partners.length > 0 ? "Your team" : "You";
    const cutOff = status === "truncated" ? "The game reached its limit on turns. " : "";
    if (scores.length > 0) {
      const scored = `${cutOff}${who} scored ${scoreText(scores[seat])}.`;
      return cutOff || this.#hasOneSide ? scored : `${scored} ${this.#winners()}`;
    }
    if (this.#hasOneSide && this.shares[seat] === 0) return `${cutOff}${who} lost.`;
    return cutOff ? "Nobody won." : this.#winners();
  }

  get #hasOneSide() {
    return this.partners.length === this.others.length;
  }

  #winners() {
    const { shares, seat, names, partners } = this;
    const [alone, shared] = partners.length > 0 ? ["Your team won!", "Your team shares the win."] : ["You won!", "You share the win."];
    if (shares[seat] > 0) return this.others.some((other) => shares[other] > 0 && !partners.includes(other)) ? shared : alone;
    const winning = this.others.filter((other) => shares[other] > 0);
    const winners = new Intl.ListFormat("en-GB").format(winning.map((other) => names[other]));
    return partners.length > 0 ? `Your team lost to ${winners}.` : `${winners} won.`;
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
    const reflexive = (this.drawing.reword?.(text) ?? text).replace(onItself, (_, start, seat) =>
      start + (Number(seat) === this.seat ? "yourself" : "themselves"));
    return reflexive.replace(/Seat (\d+)('s)?/g, (whole, digits, owns, at) => {
      if (Number(digits) !== this.seat) return (this.names[digits] ?? whole) + (owns ?? "");
      const word = owns ? "your" : "you";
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
    element.classList.add("offered");
    element.classList.toggle("advised", this.hint?.action === move.action);
    element.dataset.action = String(move.action);
    element.role = "button";
    element.tabIndex = 0;
    element.ariaLabel = element.title = this.words(move.text);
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
    const parts = this.names[seat].split(/(?<=^\S+ )/); // a narrow plate has a line for each
    return h("div", { class: "player", "--seat": this.colour(seat) },
      h("div", { class: `plate${active ? " active" : ""}`, "data-spot": `seat${seat}` },
        h("span", { class: "name", title: this.agents[seat] }, parts.map((part) => h("span", "", h("bdi", "", part)))),
        this.partners.includes(seat) && h("small", "partner", agentLabel(this.agents[seat], this.served)),
        ...details, seat in this.scores && h("small", "score", `Score ${scoreText(this.scores[seat])}`),
        this.shares[seat] > 0 && !(this.#hasOneSide && seat in this.scores) && h("span", "winner", "Winner")),
      seat !== this.seat && h("p", said && said === this.event ? "said now" : "said", said && h("span", "", this.#withoutSubject(said))));
  }

  /** @param {GameEvent} event */
  #withoutSubject({ seat, text }) {
    const words = this.words(text);
    return text.startsWith(`Seat ${seat} `) ? capital(words.slice(this.names[seat].length + 1)) : words;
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
