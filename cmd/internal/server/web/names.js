// What the page calls the agents. Names are shortened at the start, since they differ at the end.

import { capital, percent } from "./dom.js";

const level = /^trained@level=(\w+)$/;
const weakened = /^(.+)@strength=([\d.]+)$/;
const plain = /^[a-z]+$/;

/** The most letters of a file's name. */
const longest = 24;

/** The strength of each level. @type {Record<string, number>} */
export const levels = { easy: 0.25, medium: 0.6, hard: 1 };

/**
 * Tells a policy's name from its strength.
 * @param {string} agent
 * @param {string[]} [scalable] the agents that can have one
 */
export function strengthOf(agent, scalable = []) {
  const [, full, strength] = /^(.+)@(?:strength|level)=([\w.]+)$/.exec(agent) ?? [];
  if (!scalable.includes(full)) return { full: agent, strength: 1 };
  return { full, strength: levels[strength] ?? Number(strength) };
}

/** @param {string} full a policy's name @param {number} strength */
export const atStrength = (full, strength) => (strength < 1 ? `${full}@strength=${strength}` : full);

/** Drops the words that all the names begin with or end with. @param {string} name @param {string[]} all */
function distinctPart(name, all) {
  let lists = all.map((other) => other.split(/(?<=[/\\ ])|(?=\.\w+$)/));
  const at = all.indexOf(name);
  /** @param {number} end */
  const shared = (end) => lists.length > 1 && lists.every((words) => words.length > 1 && words.at(end) === lists[0].at(end));
  while (shared(0)) lists = lists.map((words) => words.slice(1));
  while (shared(-1)) lists = lists.map((words) => words.slice(0, -1));
  return lists[at].join("").replace(/[/\\ ]$/, "");
}

/** @param {string} name */
const clip = (name) => ([...name].length > longest ? `…${[...name].slice(1 - longest).join("")}` : name);

/** @param {string} agent as the server has it @param {string[]} served all the agents of its game @returns {string} */
export function agentLabel(agent, served) {
  const [, full, strength] = weakened.exec(agent) ?? [];
  if (full) return `${agentLabel(full, served)} ${percent(Number(strength))}`;
  if (level.test(agent)) return agent.replace(level, "Trained ($1)");
  if (plain.test(agent)) return capital(agent);
  const files = [...new Set([agent, ...served])].filter((name) => !level.test(name) && !plain.test(name));
  return clip(distinctPart(agent, files));
}

/** Tells twins apart. A number could be taken for a wall's, or a key. @param {number} i */
const letter = (i) => (10 + i).toString(36).toUpperCase();

/**
 * A different name for each of the other players.
 * @param {(string | undefined)[]} agents with none for a partner, who goes by that name
 * @param {string[]} served
 */
export function othersNames(agents, served) {
  const names = agents.map((agent) => {
    if (agent === undefined) return "Partner";
    return agents.length > 1 && level.test(agent) ? capital(agent.replace(level, "$1")) : agentLabel(agent, served);
  });
  /** @type {(name: string, among: string[]) => number} */
  const twins = (name, among) => among.filter((other) => other === name).length;
  return names.map((name, i) => (twins(name, names) > 1 ? `${name} ${letter(twins(name, names.slice(0, i)))}` : name));
}
