// Reads who has won from a game's `gameover`, to which boardgame.io gives no form.

import { isObject } from "./perspective.js";

/**
 * @typedef {object} Outcome
 * @property {number[]} [winners] none for a draw, or for a loss of all
 * @property {number[]} [scores] by seat
 * @property {boolean} shared it speaks of the players as one side
 */

const DRAW = /^(draw|tie|tied|stalemate)$/i;
const WON = /^(win|won|victory|success|solved)$/i;
const LOST = /^(lose|loss|lost|defeat|fail|failed|failure)$/i;

/**
 * Returns the seats that a value names, or undefined if it is something else.
 * @param {any} value
 * @param {number[]} seats
 * @returns {number[] | undefined}
 */
function seatsIn(value, seats) {
  const ids = [value].flat().map((player) => (isObject(player) ? (player.playerID ?? player.id) : player));
  const named = ids.map((id) => seats.findIndex((seat) => id === seat || id === String(seat)));
  return named.includes(-1) ? undefined : named;
}

/**
 * Returns whether all have won together, or undefined if that is not said.
 * @param {Record<string, any>} fields
 */
function sharedWin(fields) {
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value === "boolean" && (WON.test(key) || key === "winner")) return value;
    if (typeof value === "boolean" && LOST.test(key)) return !value;
  }
  const word = String(fields.result ?? fields.outcome ?? fields.status);
  return WON.test(word) || LOST.test(word) ? WON.test(word) : undefined;
}

/**
 * @param {Record<string, any>} fields
 * @param {number[]} seats
 * @returns {{ winners?: number[], shared: boolean } | undefined} undefined if the winner is none of the players
 */
function winnersIn(fields, seats) {
  const winner = fields.winners ?? fields.winner ?? undefined;
  const loser = fields.losers ?? fields.loser ?? undefined;
  const flagged = Object.keys(fields).some((key) => DRAW.test(key) && fields[key] === true);
  if (flagged || [winner, fields.result].some((word) => DRAW.test(String(word)))) return { winners: [], shared: false };
  if (winner !== undefined && typeof winner !== "boolean") {
    const winners = seatsIn(winner, seats);
    return winners && { winners, shared: false };
  }
  if (loser !== undefined) {
    const losers = seatsIn(loser, seats);
    return losers && { winners: seats.filter((seat) => !losers.includes(seat)), shared: false };
  }
  const won = sharedWin(fields);
  if (won !== undefined) return { winners: won ? seats : [], shared: true };
  return { winners: fields.winner === null ? [] : undefined, shared: false };
}

/**
 * @param {unknown} gameover
 * @param {number} players
 * @returns {Outcome}
 */
export function readOutcome(gameover, players) {
  const seats = [...Array(players).keys()];
  /** @type {Record<string, any>} */
  let fields = { winner: gameover };
  if (isObject(gameover) && !Array.isArray(gameover)) fields = gameover;
  if (gameover === true || [WON, LOST].some((word) => word.test(String(gameover)))) fields = { result: gameover };
  const ending = winnersIn(fields, seats);
  const together = typeof fields.score === "number";
  const all = seats.map((seat) => (together ? fields.score : (fields.scores ?? fields.score)?.[seat]));
  const scores = all.every(Number.isFinite) ? all : undefined;
  if (!ending || !(ending.winners ?? scores)) {
    throw new Error(
      `the game ended with ${JSON.stringify(gameover)?.slice(0, 200)}, which does not say which of the players 0 to ` +
        `${players - 1} won; give it an ai.outcome({G, ctx}) that returns {winner: "0"}, {draw: true}, {won: true}, ` +
        "{score: 12} or {scores: [3, 5]}",
    );
  }
  return { winners: ending.winners, scores, shared: ending.winners ? ending.shared : together };
}

/**
 * Returns the position that ends a game. Partners win together, and add up their scores.
 * @param {Outcome} outcome
 * @param {number[]} teams by seat
 * @param {boolean} paysScores even where the game names a winner
 * @returns {{ winners?: number[], rewards?: number[] }}
 */
export function lastPosition({ winners, scores, shared }, teams, paysScores) {
  const seats = [...teams.keys()];
  const partners = (/** @type {number} */ seat) => seats.filter((other) => teams[other] === teams[seat]);
  const withPartners = winners && seats.filter((seat) => partners(seat).some((other) => winners.includes(other)));
  if (withPartners && !paysScores) return { winners: withPartners };
  if (!scores) throw new Error("--scores needs a score or scores in each gameover, and one has none");
  const rewards = shared ? scores : seats.map((seat) => partners(seat).reduce((sum, other) => sum + scores[other], 0));
  if (paysScores || shared || new Set(teams).size === 1) return { winners: withPartners, rewards };
  return { winners: seats.filter((seat) => rewards[seat] === Math.max(...rewards)) };
}
