// What the page calls the agents. Names are shortened at the start, since they differ at the end.

import { capital, percent } from "./dom.js";

const level = /^trained@level=(\w+)$/;
const weakened = /^(.+)@strength=([\d.]+)$/;
const plain = /^[a-z]+$/;

/** The most letters of a name, against one opponent and in a crowd. */
const [longest, longestInCrowd] = [24, 9];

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

/** @param {string} name @param {number} most */
const clip = (name, most) => ([...name].length > most ? `…${[...name].slice(1 - most).join("")}` : name);

/** @param {string} agent as the server has it @param {string[]} served all the agents of its game @returns {string} */
export function agentLabel(agent, served) {
  const [, full, strength] = weakened.exec(agent) ?? [];
  if (full) return `${agentLabel(full, served)} ${percent(Number(strength))}`;
  if (level.test(agent)) return agent.replace(level, "Trained ($1)");
  if (plain.test(agent)) return capital(agent);
  return clip(distinctPart(agent, [...new Set([agent, ...served])].filter((name) => !level.test(name) && !plain.test(name))), longest);
}

/** Tells twins apart. A number could be taken for a wall's, or a key. @param {number} i */
const letter = (i) => (10 + i).toString(36).toUpperCase();

/** A different name for each opponent, short enough to be shown whole. @param {string[]} agents @param {string[]} served */
export function opponentNames(agents, served) {
  if (agents.length === 1) return [agentLabel(agents[0], served)];
  const names = agents.map((agent) => (level.test(agent) ? capital(agent.replace(level, "$1")) : clip(agentLabel(agent, served), longestInCrowd)));
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} ${letter(names.slice(0, i).filter((twin) => twin === name).length)}`));
}

/** Puts labels in the place of the server's names. @param {string} warning which begins with an agent's name @param {string[]} served */
export function plainWarning(warning, served) {
  const names = [...served, /^.+?@strength=[\d.]+/.exec(warning)?.[0]];
  const agent = names.find((name) => warning.startsWith(`${name} was `) || warning.startsWith(`${name} is `)) ?? "";
  const rest = warning.slice(agent.length).replace(`; ${agent} is `, ". It is ").replace(/the rule (\S+)/g, (_, name) => `“${ruleLabel(name)}”`);
  return `${agentLabel(agent, served)}${rest.replace(/\btrue\b/g, "on").replace(/\bfalse\b/g, "off")}.`;
}

/** @param {string} name an option's */
export const ruleLabel = (name) => capital(name.replace(/[_.]/g, " "));

/** Like "Jokers: on". @param {[name: string, value: string]} rule */
export const ruleText = ([name, value]) => `${ruleLabel(name)}: ${{ true: "on", false: "off" }[value] ?? value}`;
