// Trash War's rule "deck" is a list of rows. The lobby shows it as a count for each card.

import { capital } from "../dom.js";

/** @import { Split } from "../scene.js" */
/** @typedef {[kind: string, copies: string, torches: string]} Row */

const standard = `trash_1, 18, 0; trash_2, 18, 0; trash_3, 12, 0; mace_left, 4, 0; mace_right, 4, 0; mace_back, 4, 2;
  mace_any, 3, 1; shield_1, 3, 1; shield_2, 4, 0; shield_3, 4, 2; deflect, 6, 2; catapult, 5, 0;
  burn_1, 2, 1; burn_2, 3, 1; burn_3, 3, 2; repair, 4, 2`;

/** @param {string} deck as the server spells it */
function rowsOf(deck) {
  const rows = (deck === "standard" ? standard : deck).split(";");
  return rows.map((row) => /** @type {Row} */ (row.trim().split(", ")));
}

const standardRows = rowsOf(standard);

/** @param {Row[]} rows @param {string} kind which may have a row for each number of torches */
const copiesOf = (rows, kind) => String(rows.reduce((sum, row) => sum + (row[0] === kind ? Number(row[1]) : 0), 0));

export const deckLabels = Object.fromEntries(standardRows.map(([kind]) =>
  [`cards.${kind}`, `${capital(kind.replace("_", " "))} cards`]));

/** @type {Split} */
export const deckCounts = {
  rule: "deck",

  options: standardRows.map(([kind, copies]) => ({ name: `cards.${kind}`, default: copies, values: "0 to 99", help: "" })),

  parts: (deck) => Object.fromEntries(standardRows.map(([kind]) => [`cards.${kind}`, copiesOf(rowsOf(deck), kind)])),

  join: (counts, served = "standard") => standardRows.flatMap(([kind, , torches]) => {
    const rows = rowsOf(served).filter((row) => row[0] === kind);
    const copies = counts[`cards.${kind}`]?.replace(/[,;=:]/g, "."); // a count must stay in its cell
    if (copies === undefined || copies === copiesOf(rows, kind)) return rows;
    return [[kind, copies, rows[0]?.[2] ?? torches]];
  }).map((row) => row.join(", ")).join("; "),

  reword: (remark) => remark
    .replace(/^rule deck: row \d+, "(\w+),.*?": (copies )?/, "rule cards.$1: ")
    .replace(/^deck has/, "the deck has")
    .replace(/the rule deck is .*? in training/, "it trained with another deck"),
};
