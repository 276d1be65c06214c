// A game's rule options in a player's words, and the server's remarks on them.

import { capital, sentence } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { agentLabel } from "./names.js";

/** @import { Game, Option } from "./api.js" */

/** @type {Record<string, string>} */
const commonLabels = { max_turns: "Limit on turns" };

/** @param {string} name an option's @param {Game} game */
export function ruleLabel(name, game) {
  return drawingOf(game.id).labels?.[name] ?? commonLabels[name] ?? capital(name.replace(/[_.]/g, " "));
}

/** @param {string} text */
const onOrOff = (text) => text.replace(/\btrue\b/g, "on").replace(/\bfalse\b/g, "off");

/** Like "Jokers: on". @param {string} name @param {string} value @param {Game} game */
export const ruleText = (name, value, game) => `${ruleLabel(name, game)}: ${onOrOff(value)}`;

/** @param {Option} option @param {Game} game */
export function helpOf({ help }, game) {
  return help && sentence(help.replace(/`(.*?)`/g, (_, name) => `“${ruleLabel(name, game)}”`));
}

/**
 * Puts labels in the place of names like "rule decks", "cards.coin" or "memes=false".
 * @param {string} text
 * @param {Game} game
 */
function withLabels(text, game) {
  const names = [...game.options, ...(drawingOf(game.id).split?.options ?? [])].map(({ name }) => name);
  return text.replace(/((?:the )?rules? )?(\w+(?:\.\w+)?)(?:=(\w+))?/g, (whole, rule, name, value) => {
    if (!names.includes(name) || !(rule || value || /[._]/.test(name))) return whole;
    return `“${value ? ruleText(name, value, game) : ruleLabel(name, game)}”`;
  });
}

/** Why the server refuses some rules. @param {string} message @param {Game} game */
export function plainRefusal(message, game) {
  const cause = message.replace(`${game.id}: `, "");
  const labelled = withLabels(drawingOf(game.id).split?.reword(cause) ?? cause, game);
  return sentence(labelled.replace(/^rule \w+: /, "")); // which names a group of options
}

/** @param {string} warning which begins with an agent's name @param {Game} game */
export function plainWarning(warning, game) {
  const names = [...game.agents, /^.+?@strength=[\d.]+/.exec(warning)?.[0]];
  const agent = names.find((name) => warning.startsWith(`${name} was `) || warning.startsWith(`${name} is `)) ?? "";
  const rest = warning.slice(agent.length).replace(`; ${agent} is `, ". It is ");
  const brief = drawingOf(game.id).split?.reword(rest) ?? rest;
  return `${agentLabel(agent, game.agents)}${onOrOff(withLabels(brief, game))}.`;
}
