// What a player has chosen for a game, kept apart from what the server resolves it to.

import { Refusal, previewTable } from "./api.js";
import { times } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { recall, remember } from "./memory.js";

/** @import { Game, Preview, Rules, TableRequest } from "./api.js" */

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
    /** The agents on offer. "trained" is the same as the hardest level. */
    this.agents = game.agents.filter((name) => name !== "trained" || !game.agents.includes("trained@level=hard"));
    /** The same policies at each tenth of their strength. */
    this.weakened = (game.scalable ?? []).flatMap((name) => times(9, (i) => `${name}@strength=${(i + 1) / 10}`));
    const known = [...this.agents, ...this.weakened];
    /** Only what the player changed. @type {Rules} */
    this.rules = Object.fromEntries(game.options.filter(({ name }) => name in rules).map(({ name }) => [name, rules[name]]));
    /** @type {string[]} */
    this.opponents = opponents.filter((/** @type {string} */ name) => known.includes(name));
    /** @type {string | undefined} */
    this.partner = known.includes(partner) ? partner : undefined;
    /** @type {number | undefined} */
    this.seat = seat;
    const defaults = { ...Object.fromEntries(game.options.map((option) => [option.name, option.default])), ...game.rules, ...this.offered };
    this.resolved = { players: Number(defaults.players), teams: game.teams, rules: defaults };
  }

  /** The value to show for a rule. @param {string} name */
  inForce(name) {
    return this.rules[name] ?? this.resolved.rules[name];
  }

  /** @param {string} name @param {string} value or "" to leave it to the game */
  set(name, value) {
    if (value === "") delete this.rules[name];
    else this.rules[name] = value;
    this.drawing.reconcile?.(this.rules, name);
  }

  /** @returns {Required<Omit<TableRequest, "partner" | "seat">> & TableRequest} */
  get request() {
    const { game, opponents } = this;
    const usual = this.agents.includes(game.default_agent) ? game.default_agent : "trained@level=hard";
    const { teams = [], players } = this.resolved;
    const sides = new Set(teams).size || Number(this.rules.players) || players;
    return {
      game: game.id,
      rules: { ...this.offered, ...this.rules },
      opponents: times(sides - 1, (i) => opponents[i] ?? opponents.at(-1) ?? usual),
      partner: sides < teams.length ? this.partner ?? usual : undefined,
      seat: this.seat,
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
      const without = await previewTable({ ...request, rules: { ...this.offered, ...others } }, signal).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      if (JSON.stringify(without?.rules) === JSON.stringify(resolved.rules)) delete this.rules[changed];
    }
    this.resolved = resolved;
  }
}
