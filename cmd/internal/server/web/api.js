// The server's routes, as /openapi.json describes them.

/** @typedef {Record<string, string>} Rules */
/** @typedef {{name: string, default: string, values: string, choices?: string[], help: string}} Option */
/** @typedef {{id: string, title: string, summary: string, options: Option[], rules: Rules, teams?: number[], actions: string[] | null, agents: string[], scalable?: string[], default_agent: string}} Game */
/** @typedef {{action: number, name: string, text: string}} Move */
/** @typedef {Move & {agent: string, probabilities?: number[]}} Hint */
/** @typedef {{mean: number, ci95: number[]}} Cost */
/** @typedef {{played: number, hinted?: boolean, agreement: number, instead?: number, cost?: Cost, grade?: string}} Price */
/** @typedef {Pick<Table, "view" | "text" | "moves" | "events"> & Price} Step */
/** @typedef {{reference: string, points: boolean, missing?: string, total?: Cost, steps: Step[]}} Walked */
/** @typedef {{stage: "learning" | "pricing" | "checking", done: number}} Progress */
/** @typedef {{kind: string, seat: number, text: string}} GameEvent */
/** @typedef {{game: string, rules?: Rules, opponents?: string[], partner?: string, seat?: number}} TableRequest */
/** @typedef {{heading: string, paragraphs: string[]}} Section */
/** @typedef {{players: number, teams?: number[], rules: Rules, warnings?: string[], how_to_play?: Section[]}} Preview */
/**
 * @typedef {object} Table
 * @property {string} id
 * @property {string} game
 * @property {TableRequest} request what was chosen
 * @property {Rules} rules what that came to
 * @property {number} seat
 * @property {number[]} [teams] by seat
 * @property {string[]} agents
 * @property {"running" | "finished" | "truncated"} status
 * @property {number} moves_made
 * @property {any} view its shape is the game's own
 * @property {string} text
 * @property {Move[]} moves
 * @property {GameEvent[]} events
 * @property {boolean} [events_cut]
 * @property {GameEvent[]} [earlier_events]
 * @property {string[]} [warnings]
 * @property {{shares: number[], rewards: number[]}} [result]
 * @property {boolean} [scored] whether those rewards are scores
 */

/** The server's answer to a request that it will not carry out. Any other error means that no answer came. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
async function call(method, path, body, signal) {
  const response = await fetch(`v1/${path}`, { method, signal, cache: "no-store", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  const value = await response.json();
  if (!response.ok) throw new Refusal(response.status, value.error);
  return value;
}

/** @param {string} id */
const tablePath = (id) => `tables/${encodeURIComponent(id)}`;

/** @type {(signal: AbortSignal) => Promise<Game[]>} */
export const listGames = (signal) => call("GET", "games", undefined, signal);

/** @type {(request: TableRequest, signal: AbortSignal) => Promise<Preview>} */
export const previewTable = (request, signal) => call("POST", "rules", request, signal);

/** @type {(request: TableRequest, signal: AbortSignal) => Promise<Table>} */
export const openTable = (request, signal) => call("POST", "tables", request, signal);

/** @type {(id: string, signal: AbortSignal) => Promise<Table>} */
export const getTable = (id, signal) => call("GET", tablePath(id), undefined, signal);

/** @type {(table: Table, move: Move, requestID: string, signal: AbortSignal) => Promise<Table>} */
export const makeMove = ({ id, moves_made }, { action }, request_id, signal) => call("POST", `${tablePath(id)}/moves`, { action, moves_made, request_id }, signal);

/** @type {(table: Table, signal: AbortSignal) => Promise<Hint>} */
export const getHint = ({ id, moves_made }, signal) => call("GET", `${tablePath(id)}/hint?moves_made=${moves_made}`, undefined, signal);

/** @type {(id: string, signal: AbortSignal) => Promise<Walked | {progress: Progress}>} */
export const getWalk = (id, signal) => call("GET", `${tablePath(id)}/walk`, undefined, signal);

/** Frees a table for others. It would expire anyway, so a failure is of no concern. @param {string} id */
export const closeTable = (id) => void call("DELETE", tablePath(id)).catch(() => {});
