// What a player has chosen for a game, kept apart from what the server resolves it to.

import { Refusal, previewTable } from "./api.js";
import { times } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { recall, remember } from "./memory.js";
import { atStrength, strengthOf } from "./names.js";

/** @import { Game, Preview, Rules, TableRequest } from "./api.js" */

/** A game's options as the page shows them, with one that is split in its parts. @param {Game} game */
export function optionsOf({ id, options }) {
  const { split } = drawingOf(id);
  return split ? [...options.filter(({ name }) => name !== split.rule), ...split.options] : options;
}

/** The values of those options. @param {Game} game @param {Rules} rules all that are in force */
export function shownRules({ id }, rules) {
  const { split } = drawingOf(id);
  return { ...rules, ...split?.parts(rules[split.rule]) };
}

export class Choice {
  /** The last rules that the server accepted, with every default filled in. @type {Preview} */
  resolved;

  /** Starts from what was chosen last time, as far as it is still served. @param {Game} game */
  constructor(game) {
    const { rules = {}, opponents = [], partner, seat } = recall(`choice.${game.id}`) ?? {};
    this.game = game;
    this.drawing = drawingOf(game.id);
    /** What the page suggests where the player has not chosen. */
    this.offered = this.drawing.offeredRules?.(game.rules) ?? {};
    /** The agents on offer. A policy stands for all its levels. */
    this.agents = game.agents.filter((name) => strengthOf(name, game.scalable).full === name);
    /** @param {string} name @returns {string[]} its usual spelling, if it is still served */
    const served = (name) => {
      const { full, strength } = strengthOf(name, game.scalable);
      return this.agents.includes(full) ? [atStrength(full, strength)] : [];
    };
    this.usualAgent = served(game.default_agent)[0];
    const kept = optionsOf(game).filter(({ name }) => name in rules);
    /** Only what the player changed. @type {Rules} */
    this.rules = Object.fromEntries(kept.map(({ name }) => [name, rules[name]]));
    /** @type {string[]} */
    this.opponents = opponents.flatMap(served);
    /** @type {string | undefined} */
    this.partner = served(partner ?? "")[0];
    /** @type {number | undefined} */
    this.seat = seat;
    const defaults = { ...Object.fromEntries(game.options.map((option) => [option.name, option.default])), ...game.rules, ...this.offered };
    this.resolved = { players: Number(defaults.players), teams: game.teams, rules: defaults };
  }

  /** The value to show for a rule. @param {string} name */
  inForce(name) {
    return this.rules[name] ?? shownRules(this.game, this.resolved.rules)[name];
  }

  /** @param {string} name @param {string} value or "" to leave it to the game */
  set(name, value) {
    if (value === "") delete this.rules[name];
    else this.rules[name] = value;
    this.drawing.reconcile?.(this.rules, name);
  }

  /** The rules to ask the server for. @param {Rules} chosen */
  #asked(chosen) {
    const { split } = this.drawing;
    const rules = { ...this.offered, ...chosen };
    if (!split?.options.some(({ name }) => name in rules)) return rules;
    rules[split.rule] = split.join(rules, this.game.rules[split.rule]);
    for (const { name } of split.options) delete rules[name];
    return rules;
  }

  /** @returns {Required<Omit<TableRequest, "partner" | "seat">> & TableRequest} */
  get request() {
    const { game, opponents, usualAgent: usual } = this;
    const { teams = [], players } = this.resolved;
    const sides = new Set(teams).size || Number(this.rules.players) || players;
    return {
      game: game.id,
      rules: this.#asked(this.rules),
      opponents: times(sides - 1, (i) => opponents[i] ?? opponents.at(-1) ?? usual),
      partner: sides < teams.length ? this.partner ?? usual : undefined,
      seat: Number(this.seat) < players ? this.seat : undefined,
    };
  }

  save() {
    remember(`choice.${this.game.id}`, { rules: this.rules, opponents: this.opponents, partner: this.partner, seat: this.seat });
  }

  /**
   * Asks the server what the choice comes to. A rule that was just put back to what it would be
   * anyway stops being a choice, so that it follows a later preset.
   * @param {AbortSignal} signal
   * @param {string} [changed] that rule's name
   */
  async resolve(signal, changed = "") {
    const { request } = this;
    const resolved = await previewTable(request, signal);
    if (changed in this.rules && changed !== "players") {
      const others = { ...this.rules };
      delete others[changed];
      const without = await previewTable({ ...request, rules: this.#asked(others) }, signal).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      if (JSON.stringify(without?.rules) === JSON.stringify(resolved.rules)) delete this.rules[changed];
    }
    this.resolved = resolved;
  }
}
