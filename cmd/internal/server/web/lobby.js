// The form on which a player picks a game, its rules and the opponents.

import { Refusal } from "./api.js";
import { Choice, optionsOf } from "./choice.js";
import { button, h, times } from "./dom.js";
import { drawingOf, drawnGames } from "./games/index.js";
import { Line } from "./line.js";
import { recall, remember } from "./memory.js";
import { field, optionField, select } from "./options.js";
import { showRules } from "./rules.js";
import { seatField, strengthHelp } from "./seating.js";
import { plainRefusal, plainWarning, ruleText } from "./wording.js";

/** @import { Game, TableRequest } from "./api.js" */
/** @typedef {(request: TableRequest) => Promise<Refusal | undefined>} Deal */

/** Only of the drawn games is it known that seat 0 starts. @param {Game} game @param {number} players */
function seatChoices(game, players) {
  /** @type {[value: string, text: string][]} */
  const seats = times(players, (seat) => [String(seat), `Seat ${seat}`]);
  return drawnGames.includes(game.id)
    ? field("Who starts", select("seat", [["", "Anyone"], ["0", "You"]]))
    : field("Your seat", select("seat", [["", "Any"], ...seats]));
}

/** @param {Game} game @param {HTMLElement} alert @param {Deal} deal */
function settings(game, alert, deal) {
  const choice = new Choice(game);
  const options = optionsOf(game).filter(({ choices }) => choices?.length !== 1);
  const fields = new Map(options.map((option) => [option.name, optionField(option, game, (value) => {
    choice.set(option.name, value);
    update(option.name);
  })]));
  /** @param {string} name */
  const isMain = (name) => name === "players" || name === "preset" || name in choice.offered;
  /** @param {boolean} main */
  const group = (main) => [...fields].filter(([name]) => isMain(name) === main).map(([, { element }]) => element);

  const ownSeat = h("div", "fields");
  const opponents = h("div", "fields");
  /** @type {ReturnType<typeof seatField>[]} */
  let seats = [];
  const changes = h("b", { id: "changes" });
  const remark = h("p", { id: "remark", "aria-live": "polite" });
  const line = new Line((trouble) => (remark.textContent = trouble));
  const submit = h("button", { class: "primary", id: "deal" }, "Deal");
  const reset = button({ id: "reset" }, () => {
    for (const name of Object.keys(choice.rules)) if (!isMain(name)) choice.set(name, "");
    update();
  }, "Clear the house rules");
  const form = h("form", "settings",
    h("div", "fields", group(true), ownSeat),
    opponents,
    h("small", { id: "strength-help" }, strengthHelp),
    group(false).length > 0 && h("details", "", h("summary", "", "House rules", changes), h("div", "fields", group(false)), reset),
    h("div", "dealing", remark, button({ id: "learn" }, () => showRules(game, choice.resolved.rules, choice.request.rules), "How to play"), submit));

  /** @param {string} name */
  const seated = (name) => seats.filter((seat) => seat.name === name).map((seat) => seat.read());

  function readSeats() {
    choice.opponents = seated("opponent");
    choice.partner = seated("partner")[0] ?? choice.partner;
    update();
  }

  function seatOthers() {
    const { opponents: agents, partner } = choice.request;
    if (String(seated("opponent")) === String(agents) && seated("partner")[0] === partner) return;
    const label = partner ? "Opposing team" : "Opponent";
    seats = [
      ...(partner ? [{ label: "Your partner", name: "partner", agent: partner }] : []),
      ...agents.map((agent, i) => ({ label: agents.length > 1 ? `${label} ${i + 1}` : label, name: "opponent", agent })),
    ].map((seat) => seatField(choice, seat, readSeats));
    opponents.replaceChildren(...seats.map(({ element }) => element));
  }

  function seatPlayer() {
    const { players } = choice.resolved;
    if (ownSeat.dataset.players === String(players)) return;
    ownSeat.dataset.players = String(players);
    ownSeat.replaceChildren(players > 1 ? seatChoices(game, players) : "");
    const menu = ownSeat.querySelector("select");
    if (!menu) return;
    menu.value = String(choice.request.seat ?? "");
    menu.onchange = () => {
      choice.seat = menu.value ? Number(menu.value) : undefined;
      choice.save();
    };
  }

  function showChoice() {
    for (const [name, control] of fields) control.show(choice.inForce(name), name in choice.rules);
    const house = Object.entries(choice.rules).filter(([name]) => !isMain(name));
    changes.textContent = house.map(([name, value]) => ruleText(name, value, game)).join(", ");
    reset.hidden = house.length === 0;
    seatPlayer();
    seatOthers();
    choice.save();
  }

  /** @param {string} [changed] the rule, if one was */
  async function update(changed) {
    alert.replaceChildren();
    showChoice();
    form.ariaBusy = "true";
    const refusal = await line.ask((signal) => choice.resolve(signal, changed));
    const refused = refusal instanceof Refusal;
    remark.classList.toggle("refused", refused);
    remark.textContent = refused
      ? plainRefusal(refusal.message, game)
      : (choice.resolved.warnings ?? []).map((warning) => plainWarning(warning, game)).join(" ");
    showChoice();
    form.ariaBusy = "false";
  }

  form.addEventListener("focusout", () => setTimeout(showChoice));
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const refusal = await deal(choice.request);
    if (refusal?.status === 400) await update(); // which gives the cause beside the button, until it is mended
    submit.disabled = false;
  };
  update();
  return form;
}

/** @param {Game[]} games @param {HTMLElement} alert @param {Deal} deal */
export function lobby(games, alert, deal) {
  const drawn = drawnGames.flatMap((id) => games.filter((game) => game.id === id));
  const own = games.filter((game) => !drawn.includes(game));
  // A program with games of its own opens on those, whatever was last played at this address.
  const lastGame = ["game", ...own.map(({ id }) => id)].join(".");
  const first = games.find(({ id }) => id === recall(lastGame)) ?? own[0] ?? drawn[0];
  /** @type {Deal} */
  const rememberAndDeal = (request) => {
    remember(lastGame, request.game);
    return deal(request);
  };
  const panel = h("div", "", settings(first, alert, rememberAndDeal));

  /** @param {Game} game */
  function tile(game) {
    const radio = h("input", { type: "radio", name: "game", value: game.id, checked: game === first });
    const emblem = drawingOf(game.id).emblem?.();
    radio.onchange = () => panel.replaceChildren(settings(game, alert, rememberAndDeal));
    return h("label", { class: "tile", "data-game": game.id }, radio,
      emblem && h("div", { class: "emblem", "aria-hidden": "true" }, emblem), h("strong", "", game.title), h("span", "", game.summary));
  }
  return h("div", "lobby felt", alert,
    h("h2", "", "Pull up a chair"),
    h("div", { role: "radiogroup", "aria-label": "Game" },
      h("div", "tiles plain", own.map(tile)), h("div", "tiles", drawn.map(tile))),
    panel);
}
