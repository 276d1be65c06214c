// Rule options, from the shapes that a config file may hold to the text that the games read.

import { isRecord, wrong } from "./check.js";

/**
 * Returns the text of each option. The keys of nested objects are joined by dots.
 * @param {unknown} rules
 */
export function spellRules(rules) {
  if (!isRecord(rules)) throw wrong("rules", rules, "an object like { players: 3 }");
  const spelled = new Map();
  for (const [key, value] of flatten(rules, "")) {
    if (spelled.has(key)) throw new TypeError(`rule ${key} is given twice`);
    spelled.set(key, spell(key, value));
  }
  return Object.fromEntries(spelled);
}

/**
 * @param {Record<string, unknown>} rules
 * @param {string} prefix
 * @returns {[string, unknown][]}
 */
function flatten(rules, prefix) {
  return Object.entries(rules).flatMap(([key, value]) => (isRecord(value) ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value]]));
}

/**
 * Spells a list as "a, b", and a list of rows as "a, b; c, d".
 * @param {string} key
 * @param {unknown} value
 */
function spell(key, value) {
  if (!Array.isArray(value)) return plain(key, value);
  const flat = value.every((item) => typeof item !== "object" && !String(item).includes(","));
  return Array.from(value, (item) => row(key, item)).join(flat ? ", " : "; ") || "none";
}

/**
 * @param {string} key
 * @param {unknown} cells
 */
function row(key, cells) {
  if (isRecord(cells)) return Object.entries(cells).map(([name, cell]) => `${name}=${plain(key, cell)}`).join(", ");
  return [cells].flat().map((cell) => plain(key, cell)).join(", ");
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function plain(key, value) {
  if (value === undefined || typeof value === "object" || !String(value).trim()) {
    throw wrong(`rule ${key}`, value, "a text, a number, true, false or a list of those; [] stands for none");
  }
  return String(value);
}
