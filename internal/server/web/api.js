// The server's routes, as /openapi.json describes them.

/** @typedef {Record<string, string>} Rules */
/** @typedef {{name: string, default: string, values: string, choices?: string[], help: string}} Option */
/** @typedef {{id: string, title: string, summary: string, options: Option[], rules: Rules, agents: string[], default_agent: string}} Game */
/** @typedef {{action: number, name: string, text: string}} Move */
/** @typedef {Move & {agent: string, probabilities?: number[], value?: number}} Hint */
/** @typedef {{kind: string, seat: number, text: string}} GameEvent */
/** @typedef {{game: string, rules: Rules, opponents: string[], seat?: number}} TableRequest */
/**
 * @typedef {object} Table
 * @property {string} id
 * @property {string} game
 * @property {Rules} rules
 * @property {number} seat
 * @property {string[]} agents
 * @property {"running" | "finished" | "truncated"} status
 * @property {number} moves_made
 * @property {any} view its shape is the game's own
 * @property {string} text
 * @property {Move[]} moves
 * @property {GameEvent[]} events
 * @property {string[]} [warnings]
 * @property {{shares: number[]}} [result]
 */

/** @param {string} method @param {string} path @param {object} [body] */
async function call(method, path, body) {
  const response = await fetch(`v1/${path}`, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }).catch(() => {
    throw new Error("The server does not answer. Is trashgym serve still running?");
  });
  const value = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }));
  if (!response.ok) throw new Error(value.error);
  return value;
}

/** @param {string} id */
const tablePath = (id) => `tables/${encodeURIComponent(id)}`;

/** @type {() => Promise<Game[]>} */
export const listGames = () => call("GET", "games");

/** @type {(request: TableRequest) => Promise<Table>} */
export const openTable = (request) => call("POST", "tables", request);

/** @type {(id: string) => Promise<Table>} */
export const getTable = (id) => call("GET", tablePath(id));

/** @type {(table: Table, move: Move) => Promise<Table>} */
export const makeMove = ({ id, moves_made }, { action }) => call("POST", `${tablePath(id)}/moves`, { action, moves_made });

/** @type {(id: string) => Promise<Hint>} */
export const getHint = (id) => call("GET", `${tablePath(id)}/hint`);

/** @type {(id: string) => Promise<unknown>} */
export const closeTable = (id) => call("DELETE", tablePath(id));
