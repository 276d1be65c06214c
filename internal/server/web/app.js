// Shows the lobby, or the table whose ID follows the # of the address, so that a reload keeps the game.

import { closeTable, getTable, listGames, openTable } from "./api.js";
import { byId, h, showError } from "./dom.js";
import { drawingOf } from "./games/index.js";
import { lobby } from "./lobby.js";
import { Sitting } from "./sitting.js";

/** @import { Game, Table, TableRequest } from "./api.js" */

/** @type {Game[]} */
let games = [];
/** @type {Sitting | undefined} */
let sitting;
/** @type {TableRequest | undefined} */
let lastRequest;

const rules = /** @type {HTMLDialogElement} */ (byId("rules"));
const pace = /** @type {HTMLSelectElement} */ (byId("pace"));

/** @param {string} title @param {HTMLElement} page @param {Sitting} [next] */
function show(title, page, next) {
  sitting?.leave();
  sitting = next;
  byId("title").textContent = title;
  document.title = title ? `${title} - trashgym` : "trashgym";
  byId("controls").hidden = !next;
  byId("main").replaceChildren(page);
  scrollTo(0, 0);
}

/** @param {Table} table @param {boolean} replay whether its events are still to be shown */
function sit(table, replay) {
  const game = games.find(({ id }) => id === table.game);
  const drawing = drawingOf(table.game);
  const again = () => deal(lastRequest?.game === table.game ? lastRequest : requestFor(table));
  const next = new Sitting(table, drawing, () => Number(pace.value), again);
  const lines = drawing.howToPlay?.(table.view) ?? [game?.summary];
  byId("rules-text").replaceChildren(...lines.map((line) => h("p", "", line)));
  show(game?.title ?? table.game, next.element, next);
  next.begin(replay);
}

/** @param {Table} table @returns {TableRequest} */
function requestFor({ game, rules, agents, seat }) {
  return { game, rules, opponents: [...agents.slice(seat + 1), ...agents.slice(0, seat)] };
}

/** Frees the table for others. It would expire anyway, so a failure is of no concern. */
async function giveUpTable() {
  if (sitting) await closeTable(sitting.table.id).catch(() => {});
}

/** @param {TableRequest} request */
async function deal(request) {
  showError();
  try {
    await giveUpTable();
    const table = await openTable(request);
    lastRequest = request;
    history[sitting ? "replaceState" : "pushState"](null, "", `#${table.id}`);
    sit(table, true);
  } catch (error) {
    showError(error);
  }
}

function showLobby() {
  history.replaceState(null, "", location.pathname);
  show("", lobby(games, lastRequest, deal));
}

async function followAddress() {
  showError();
  try {
    if (games.length === 0) games = await listGames();
    if (location.hash.length > 1) return sit(await getTable(location.hash.slice(1)), false);
  } catch (error) {
    showError(error);
  }
  if (games.length > 0) showLobby();
}

byId("help").onclick = () => rules.showModal();
byId("leave").onclick = async () => {
  showError();
  await giveUpTable();
  showLobby();
};
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (!sitting || rules.open || event.target === pace || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "?") rules.showModal();
  else sitting.press(event);
});
await followAddress();
