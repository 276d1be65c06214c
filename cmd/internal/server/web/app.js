// Shows the lobby, or the table whose ID follows the # of the address, so that a reload keeps the game.

import { Refusal, closeTable, getTable, listGames, openTable } from "./api.js";
import { button, byId, h, sentence } from "./dom.js";
import { dropEchoes } from "./echo.js";
import { keepInSight } from "./fit.js";
import { Line } from "./line.js";
import { lobby } from "./lobby.js";
import { Pacer } from "./pacer.js";
import { showRules } from "./rules.js";
import { Sitting, goneMessage } from "./sitting.js";

/** @import { Game, Table, TableRequest } from "./api.js" */

/** @type {Game[]} */
let games = [];
/** @type {Sitting | undefined} */
let sitting;

/** The one place for news of the server, which each page puts where it is in sight. */
const alert = byId("alert");
const line = new Line((trouble) => alert.replaceChildren(trouble));
const pacer = new Pacer(/** @type {HTMLSelectElement} */ (byId("pace")));
const leaving = /** @type {HTMLDialogElement} */ (byId("leaving"));

/** @param {string} title @param {HTMLElement} page @param {Sitting} [next] */
function show(title, page, next) {
  sitting?.leave();
  sitting = next;
  byId("title").textContent = title;
  document.title = title ? `${title} - trashgym` : "trashgym";
  byId("controls").hidden = !next;
  byId("main").replaceChildren(page);
  alert.replaceChildren();
  scrollTo(0, 0);
}

/** @param {Table} table @param {boolean} isNew whether its events are still to be played back */
function sit(table, isNew) {
  const game = games.find(({ id }) => id === table.game);
  if (!game) return location.reload(); // the server was restarted with other games
  // The request outlives the table there, to deal again from.
  history[isNew && !sitting ? "pushState" : "replaceState"](table.request, "", `#${table.id}`);
  const next = new Sitting(table, game, { line, pacer, alert, deal });
  show(game.title, next.element, next);
  next.begin(isNew);
}

/** @param {TableRequest} request @returns {Promise<Refusal | undefined>} */
async function deal(request) {
  const table = await line.ask((signal) => openTable(request, signal));
  if (table instanceof Refusal) {
    alert.replaceChildren(sentence(table.message));
    return table;
  }
  if (sitting) closeTable(sitting.table.id);
  sit(table, true);
}

function showLobby() {
  line.hangUp();
  history.replaceState(null, "", location.pathname);
  show("", lobby(games, alert, deal));
}

async function followAddress() {
  const listed = await line.ask(listGames);
  if (listed instanceof Refusal) return alert.replaceChildren(sentence(listed.message));
  games = listed;
  if (location.hash.length <= 1) return showLobby();
  const table = await line.ask((signal) => getTable(location.hash.slice(1), signal));
  if (!(table instanceof Refusal)) return sit(table, false);

  /** @type {TableRequest | null} */
  const request = history.state;
  if (table.status !== 404) {
    show("", h("div", "", alert));
    return alert.append(sentence(table.message), button({ id: "retry" }, followAddress, "Try again"));
  }
  showLobby();
  alert.append(goneMessage);
  if (request) alert.append(button({ id: "again" }, () => deal(request), "Deal again with the same rules"));
}

function leaveTable() {
  if (sitting) closeTable(sitting.table.id);
  showLobby();
}

const explain = () => sitting && showRules(sitting.game, sitting.table.rules, sitting.table.request.rules);

dropEchoes();
keepInSight(byId("main"));
byId("help").onclick = explain;
byId("leave").onclick = () => (sitting?.isUnderWay ? leaving.showModal() : leaveTable());
byId("give-up").onclick = leaveTable;
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.target === pacer.select || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "?") explain();
  else sitting?.press(event);
});
await followAddress();
