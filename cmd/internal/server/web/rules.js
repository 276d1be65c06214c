// The dialog that teaches a game, under the rules in force.

import { Refusal, previewTable } from "./api.js";
import { optionsOf, shownRules } from "./choice.js";
import { byId, h, sentence } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { Line } from "./line.js";
import { helpOf, plainRefusal, ruleText } from "./wording.js";

/** @import { Game, Rules, Section } from "./api.js" */

const text = byId("rules-text");
const line = new Line((trouble) => text.replaceChildren(h("p", "", trouble)));

/** @param {Section} section */
function drawSection({ heading, paragraphs }) {
  return h("section", "", h("h3", "", heading), paragraphs.map((paragraph) => h("p", "", paragraph)));
}

/** @param {Game} game @param {Rules} rules all that are in force @param {Rules} [chosen] those that the player set */
export async function showRules(game, rules, chosen) {
  byId("rules-title").textContent = `How to play ${game.title}`;
  text.replaceChildren();
  /** @type {HTMLDialogElement} */ (byId("rules")).showModal();
  const preview = await line.ask((signal) => previewTable({ game: game.id, rules }, signal));
  if (preview instanceof Refusal) return text.replaceChildren(h("p", "", plainRefusal(preview.message, game)));

  const set = { ...game.rules, ...chosen };
  const shown = shownRules(game, rules);
  const { split, tip } = drawingOf(game.id);
  // The options are all that a game without lessons says of itself.
  const listed = optionsOf(game).filter((option) => !preview.how_to_play || option.name in set ||
    (split?.options.includes(option) && shown[option.name] !== option.default));
  const notes = listed.map((option) => `${ruleText(option.name, shown[option.name], game)}. ${helpOf(option, game)}`);
  const sections = [
    ...(preview.how_to_play ?? [{ heading: "The game", paragraphs: [sentence(game.summary)] }]),
    { heading: "At this table", paragraphs: tip ? [tip, ...notes] : notes },
  ];
  text.replaceChildren(...sections.filter(({ paragraphs }) => paragraphs?.length > 0).map(drawSection));
  byId("rules").scrollTop = 0;
}
