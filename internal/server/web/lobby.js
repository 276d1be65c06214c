// The form on which a player picks a game, its rules and the opponents.

import { capital, h, times } from "./dom.js";
import { drawingOf, drawnGames } from "./games/index.js";
import { agentLabel } from "./scene.js";

/** @import { Game, Option, TableRequest } from "./api.js" */

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
function field(label, control, help) {
  return h("label", { class: "field", title: help }, h("span", "", label), control);
}

/** @param {string} name @param {[value: string, text: string][]} choices @param {string | undefined} chosen */
function select(name, choices, chosen) {
  return h("select", { name }, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

/**
 * An option that is left blank is not sent, since its default may follow from a preset.
 * @param {Option} option
 * @param {string | undefined} value
 * @param {boolean} blank whether it may be left so
 */
function optionField({ name, choices, values, help, default: standard }, value, blank) {
  /** @type {[string, string][]} */
  const listed = (choices ?? []).map((choice) => [choice, capital(choice)]);
  const control = choices
    ? select(`rule:${name}`, blank ? [["", "Default"], ...listed] : listed, blank ? value : (value ?? standard))
    : h("input", { name: `rule:${name}`, value, placeholder: values, autocomplete: "off" });
  return field(capital(name.replace(/[_.]/g, " ")), control, help);
}

/** @param {Game} game @param {TableRequest | undefined} last @param {(request: TableRequest) => Promise<void>} deal */
function settings(game, last, deal) {
  const offered = drawingOf(game.id).offeredRules?.(game.rules) ?? {};
  const rules = last?.rules ?? { ...offered, ...game.rules };
  const options = game.options.filter(({ choices }) => choices?.length !== 1);
  const main = options.filter(({ name }) => name === "players" || name === "preset" || name in offered);
  const more = options.filter((option) => !main.includes(option));

  const agents = game.agents.filter((name) => name !== "trained" || !game.agents.includes("trained@level=hard"));
  const usual = agents.includes(game.default_agent) ? game.default_agent : "trained@level=hard";
  const opponents = h("div", "fields");
  const button = h("button", { class: "primary", id: "deal" }, "Deal");
  const form = h("form", "settings",
    h("div", "fields",
      main.map((option) => optionField(option, rules[option.name], false)),
      field("Who starts", select("seat", [["", "Anyone"], ["0", "You"]], last?.seat === 0 ? "0" : "")),
      opponents),
    more.length > 0 && h("details", "", h("summary", "", "House rules"),
      h("div", "fields", more.map((option) => optionField(option, rules[option.name], true)))),
    button);

  function seatOpponents() {
    const data = new FormData(form);
    const players = Number(data.get("rule:players") ?? game.options.find(({ name }) => name === "players")?.default) || 2;
    const chosen = data.has("opponent") ? data.getAll("opponent").map(String) : (last?.opponents ?? []);
    opponents.replaceChildren(...times(players - 1, (i) => field(players > 2 ? `Opponent ${i + 1}` : "Opponent",
      select("opponent", agents.map((name) => [name, agentLabel(name)]), chosen[i] ?? chosen.at(-1) ?? usual))));
  }
  seatOpponents();
  form.querySelector('[name="rule:players"]')?.addEventListener("change", seatOpponents);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const data = new FormData(form);
    const typed = [...data].filter(([name, value]) => name.startsWith("rule:") && value !== "");
    button.disabled = true;
    await deal({
      game: game.id,
      rules: Object.fromEntries(typed.map(([name, value]) => [name.slice("rule:".length), String(value)])),
      opponents: data.getAll("opponent").map(String),
      seat: data.get("seat") ? 0 : undefined,
    });
    button.disabled = false;
  };
  return form;
}

/**
 * @param {Game[]} games
 * @param {TableRequest | undefined} last what the player chose before
 * @param {(request: TableRequest) => Promise<void>} deal
 */
export function lobby(games, last, deal) {
  const drawn = drawnGames.flatMap((id) => games.filter((game) => game.id === id));
  const plain = games.filter((game) => !drawn.includes(game));
  const first = games.find(({ id }) => id === last?.game) ?? drawn[0] ?? plain[0];
  const panel = h("div", "", settings(first, last, deal));

  /** @param {Game} game */
  function tile(game) {
    const radio = h("input", { type: "radio", name: "game", value: game.id, checked: game === first });
    const emblem = drawingOf(game.id).emblem?.();
    radio.onchange = () => panel.replaceChildren(settings(game, last?.game === game.id ? last : undefined, deal));
    return h("label", { class: "tile", "data-game": game.id }, radio,
      emblem && h("div", { class: "emblem", "aria-hidden": "true" }, emblem), h("strong", "", game.title), h("span", "", game.summary));
  }
  return h("div", "lobby felt",
    h("h2", "", "Pull up a chair"),
    h("div", { role: "radiogroup", "aria-label": "Game" }, h("div", "tiles", drawn.map(tile)), h("div", "tiles plain", plain.map(tile))),
    panel);
}
