// The dialog that teaches a game, under the rules in force.

import { byId, h, sentence } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { ruleText } from "./names.js";
import { helpOf } from "./options.js";

/** @import { Game, Rules } from "./api.js" */

/** @param {Game} game @param {Rules} rules all that are in force @param {Rules} [chosen] those that the player set */
export function showRules(game, rules, chosen) {
  const lessons = drawingOf(game.id).howToPlay?.(rules);
  const set = { ...game.rules, ...chosen };
  // The options are all that a game without lessons says of itself.
  const listed = game.options.filter(({ name }) => !lessons || name in set);
  const sections = Object.entries({
    ...(lessons ?? { "The game": [sentence(game.summary)] }),
    "At this table": listed.map((option) => `${ruleText([option.name, rules[option.name]])}. ${helpOf(option)}`),
  });
  byId("rules-title").textContent = `How to play ${game.title}`;
  byId("rules-text").replaceChildren(...sections.filter(([, lines]) => lines.some(Boolean)).map(([heading, lines]) =>
    h("section", "", h("h3", "", heading), lines.map((line) => line && h("p", "", line)))));
  /** @type {HTMLDialogElement} */ (byId("rules")).showModal();
  byId("rules").scrollTop = 0;
}
