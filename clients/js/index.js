// types.d.ts documents all that is exported here.

/** @import * as api from "./types.js" */
import { known, whole, wrong } from "./check.js";
import { spellRules } from "./rules.js";
import { call, init, read } from "./runtime.js";

export { init };

/** @type {typeof api.loadPolicy} */
export async function loadPolicy(source, options = {}) {
  const { level = "hard", strength, temperature = 1 } = known(options, "level", "strength", "temperature");
  if (!Number.isFinite(temperature)) throw wrong("temperature", temperature, "a finite number");
  if (typeof level !== "string") throw wrong("level", level, "easy, medium or hard");
  if (strength !== undefined && (!Number.isFinite(strength) || options.level !== undefined)) throw wrong("strength", strength, "a number from 0 to 1, in place of a level");
  const [file] = await Promise.all([read(source), init()]);
  return new Policy(call("policy.open", { level: String(strength ?? level), temperature }, file));
}

/** @type {typeof api.newTable} */
export async function newTable(game, options = {}) {
  const { rules = {}, seed } = known(options, "rules", "seed");
  const typed = spellRules(rules);
  await init();
  return new Table(call("table.open", { game: String(game), rules: typed, seed: seedText(seed) }));
}

/** @type {FinalizationRegistry<{ kind: string, handle: number }>} */
const collected = new FinalizationRegistry(({ kind, handle }) => call(`${kind}.free`, { handle }));

/** A value that lives in Go, until it is freed or this is collected. */
class Remote {
  /**
   * @param {"policy" | "table"} kind
   * @param {number} handle
   */
  constructor(kind, handle) {
    this.kind = kind;
    this.handle = handle;
    collected.register(this, { kind, handle });
  }

  /**
   * @param {string} method
   * @param {Uint8Array} [data]
   */
  call(method, request = {}, data) {
    return call(`${this.kind}.${method}`, { ...request, handle: this.handle }, data);
  }
}

/** @implements {api.Policy} */
class Policy {
  #remote;

  /** @param {{ handle: number, info: api.PolicyInfo, actions: string[] }} opened */
  constructor({ handle, info, actions }) {
    this.#remote = new Remote("policy", handle);
    this.info = info;
    this.actions = actions;
  }

  /** @type {api.Policy["act"]} */
  act(view, options = {}) {
    return this.#remote.call("act", { seed: seedText(known(options, "seed").seed) }, jsonBytes(view));
  }

  /** @type {api.Policy["encode"]} */
  encode(view) {
    const { observation, mask } = this.#remote.call("encode", {}, jsonBytes(view));
    return { observation: Float32Array.from(observation), mask };
  }

  free() {
    this.#remote.call("free");
  }
}

/** @typedef {Pick<api.Table, "status" | "seat" | "legal" | "result">} Position */

/** @implements {api.Table} */
class Table {
  #remote;

  /** @param {{ handle: number, spec: { id: string, players: number, teams?: number[], rules: Record<string, string> }, position: Position }} opened */
  constructor({ handle, spec, position }) {
    this.#remote = new Remote("table", handle);
    this.game = spec.id;
    this.players = spec.players;
    this.teams = spec.teams ?? null;
    this.rules = spec.rules;
    this.status = position.status;
    this.seat = position.seat;
    this.legal = position.legal;
    this.result = position.result;
  }

  /** @type {api.Table["step"]} */
  step(action) {
    Object.assign(this, this.#remote.call("step", { action: whole("action", action) }));
  }

  /** @type {api.Table["reset"]} */
  reset(seed) {
    Object.assign(this, this.#remote.call("reset", { seed: seedText(seed) }));
  }

  /** @type {api.Table["view"]} */
  view(seat) {
    return this.#remote.call("view", { seat: whole("seat", seat) });
  }

  /** @type {api.Table["text"]} */
  text(seat) {
    return this.#remote.call("text", { seat: whole("seat", seat) });
  }

  /** @type {api.Table["events"]} */
  events(seat) {
    return this.#remote.call("events", { seat: whole("seat", seat) });
  }

  free() {
    this.#remote.call("free");
  }
}

/** @param {api.View} view */
function jsonBytes(view) {
  return new TextEncoder().encode(JSON.stringify(view ?? null));
}

/** @param {api.Seed} seed */
function seedText(seed = crypto.getRandomValues(new BigUint64Array(1))[0]) {
  return String(typeof seed === "number" ? whole("seed", seed) : seed);
}
