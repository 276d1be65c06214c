// The form on which a player picks a game, its rules and the opponents.

import { Refusal } from "./api.js";
import { Choice } from "./choice.js";
import { button, h, sentence } from "./dom.js";
import { drawingOf, drawnGames } from "./games/index.js";
import { Line } from "./line.js";
import { recall, remember } from "./memory.js";
import { agentLabel, plainWarning, ruleText } from "./names.js";
import { field, optionField, select } from "./options.js";
import { showRules } from "./rules.js";

/** @import { Game, TableRequest } from "./api.js" */
/** @typedef {(request: TableRequest) => Promise<unknown>} Deal */

/** @param {Game} game @param {Deal} deal */
function settings(game, deal) {
  const choice = new Choice(game);
  const options = game.options.filter(({ choices }) => choices?.length !== 1);
  const fields = new Map(options.map((option) => [option.name, optionField(option, (value) => {
    choice.set(option.name, value);
    update(option.name);
  })]));
  /** @param {string} name */
  const isMain = (name) => name === "players" || name === "preset" || name in choice.offered;
  /** @param {boolean} main */
  const group = (main) => [...fields].filter(([name]) => isMain(name) === main).map(([, { element }]) => element);

  const starter = select("seat", [["", "Anyone"], ["0", "You"]], String(choice.seat));
  const whoStarts = field("Who starts", starter);
  const opponents = h("div", "fields");
  const changes = h("b", { id: "changes" });
  const remark = h("p", { id: "remark", "aria-live": "polite" });
  const line = new Line((trouble) => (remark.textContent = trouble));
  const submit = h("button", { class: "primary", id: "deal" }, "Deal");
  const reset = button({ id: "reset" }, () => {
    for (const name of Object.keys(choice.rules)) if (!isMain(name)) choice.set(name, "");
    update();
  }, "Clear the house rules");
  const form = h("form", "settings",
    h("div", "fields", group(true)),
    h("div", "fields", whoStarts, opponents),
    group(false).length > 0 && h("details", "", h("summary", "", "House rules", changes), h("div", "fields", group(false)), reset),
    h("div", "dealing", remark, button({ id: "learn" }, () => showRules(game, choice.resolved.rules, choice.request.rules), "How to play"), submit));

  /** @param {string} label @param {string} name @param {string} agent */
  function agentField(label, name, agent) {
    /** @param {string[]} agents */
    const menu = (agents) => select(name, agents.map((offered) => [offered, agentLabel(offered, game.agents)]), agent);
    const control = menu(choice.agents);
    if (choice.weakened.length > 0) control.append(h("optgroup", { label: "By strength" }, [...menu(choice.weakened).options]));
    control.value = agent;
    control.onchange = () => {
      if (name === "partner") choice.partner = control.value;
      else choice.opponents = new FormData(form).getAll(name).map(String);
      update();
    };
    return field(label, control);
  }

  function seatOpponents() {
    const { opponents: seated, partner } = choice.request;
    const shown = new FormData(form);
    if (String(shown.getAll("opponent")) === String(seated) && (shown.get("partner") ?? undefined) === partner) return;
    const label = partner ? "Opposing team" : "Opponent";
    opponents.replaceChildren(
      ...(partner ? [agentField("Your partner", "partner", partner)] : []),
      ...seated.map((agent, i) => agentField(seated.length > 1 ? `${label} ${i + 1}` : label, "opponent", agent)));
  }

  function showChoice() {
    for (const [name, control] of fields) control.show(choice.inForce(name), name in choice.rules);
    const house = Object.entries(choice.rules).filter(([name]) => !isMain(name));
    changes.textContent = house.map(ruleText).join(", ");
    reset.hidden = house.length === 0;
    whoStarts.style.display = choice.resolved.players === 1 ? "none" : "";
    seatOpponents();
    choice.save();
  }

  /** @param {string} [changed] the rule, if one was */
  async function update(changed) {
    showChoice();
    form.ariaBusy = "true";
    const refusal = await line.ask((signal) => choice.resolve(signal, changed));
    const refused = refusal instanceof Refusal;
    remark.classList.toggle("refused", refused);
    remark.textContent = refused
      ? sentence(refusal.message.replace(`${game.id}: `, ""))
      : (choice.resolved.warnings ?? []).map((warning) => plainWarning(warning, game.agents)).join(" ");
    showChoice();
    form.ariaBusy = "false";
  }

  starter.onchange = () => {
    choice.seat = starter.value ? 0 : undefined;
    choice.save();
  };
  form.addEventListener("focusout", () => setTimeout(showChoice));
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    remember("game", game.id);
    await deal(choice.request);
    submit.disabled = false;
  };
  update();
  return form;
}

/** @param {Game[]} games @param {HTMLElement} alert @param {Deal} deal */
export function lobby(games, alert, deal) {
  const drawn = drawnGames.flatMap((id) => games.filter((game) => game.id === id));
  const plain = games.filter((game) => !drawn.includes(game));
  const first = games.find(({ id }) => id === recall("game")) ?? drawn[0] ?? plain[0];
  const panel = h("div", "", settings(first, deal));

  /** @param {Game} game */
  function tile(game) {
    const radio = h("input", { type: "radio", name: "game", value: game.id, checked: game === first });
    const emblem = drawingOf(game.id).emblem?.();
    radio.onchange = () => {
      alert.replaceChildren();
      panel.replaceChildren(settings(game, deal));
    };
    return h("label", { class: "tile", "data-game": game.id }, radio,
      emblem && h("div", { class: "emblem", "aria-hidden": "true" }, emblem), h("strong", "", game.title), h("span", "", game.summary));
  }
  return h("div", "lobby felt", alert,
    h("h2", "", "Pull up a chair"),
    h("div", { role: "radiogroup", "aria-label": "Game" }, h("div", "tiles", drawn.map(tile)), h("div", "tiles plain", plain.map(tile))),
    panel);
}
