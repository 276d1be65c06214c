// Finds a user's game, bots and engine.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import "./imports.js";

/**
 * @typedef {import("./decision.js").Game} Game
 * @typedef {{ file: string, name?: string }} Source
 */

/**
 * Reads FILE or FILE:EXPORT.
 * @param {string} text
 * @returns {Source}
 */
export function parseSource(text) {
  const [, file = text, name] = existsSync(text) ? [] : (/^(.+):([^:/\\]+)$/.exec(text) ?? []);
  if (!existsSync(file)) throw new Error(`there is no file ${file}`);
  return { file, name };
}

/**
 * Returns a module's exports by name. Those of CommonJS are its default and that object's fields.
 * @param {string} file
 * @returns {Promise<Record<string, any>>}
 */
async function exportsOf(file) {
  try {
    const module = await import(pathToFileURL(resolve(file)).href);
    return { default: module.default, ...module.default, ...(module.default?.__esModule ? {} : module) };
  } catch (error) {
    const needsCompiler = /\.([cm]?ts|[jt]sx)$/.test(file) && !process.execArgv.join().includes("tsx");
    const advice = needsCompiler ? "; for TypeScript or JSX, install tsx and run node --import tsx" : "";
    throw new Error(`${file} cannot be loaded: ${error}${advice}`, { cause: error });
  }
}

/**
 * Returns the export that is named, or else the only one that is of a kind.
 * @param {Source} source
 * @param {string} kind
 * @param {(value: any) => boolean} isOfKind
 * @returns {Promise<[name: string, value: any]>}
 */
async function pick({ file, name }, kind, isOfKind) {
  const all = Object.entries(await exportsOf(file)).filter(([, value]) => isOfKind(value));
  const found = all.filter(([own]) => own === (name ?? own));
  const names = all.map(([own]) => own).join(", ");
  if (found.length === 0) {
    throw new Error(`${file} exports no ${kind}${name ? ` named ${name}` : ""}${names && `; it has ${names}`}`);
  }
  if (found.some(([, value]) => value !== found[0][1])) {
    throw new Error(`${file} exports more than one ${kind} (${names}); name one, as in ${file}:${found.at(-1)?.[0]}`);
  }
  return found.find(([own]) => own !== "default") ?? found[0];
}

/**
 * @param {Source} source
 * @returns {Promise<[name: string, game: Game]>}
 */
export async function loadGame(source) {
  /** @param {any} value */
  const isGame = (value) => typeof value?.setup === "function" || Boolean(value?.ai && (value.moves ?? value.phases));
  const [name, game] = await pick(source, "game", isGame);
  if (typeof game.ai?.enumerate !== "function") {
    throw new Error(`the game in ${source.file} has no ai.enumerate(G, ctx, playerID), which lists a player's moves`);
  }
  return [name, game];
}

/**
 * Returns a class like boardgame.io's Bot, or a function that chooses a move.
 * @param {Source} source
 * @returns {Promise<any>}
 */
export async function loadBot(source) {
  const [, bot] = await pick(source, "bot", (value) => typeof value === "function");
  return bot;
}

/**
 * Returns the boardgame.io that a file would import.
 * @param {string} file
 * @returns {import("./decision.js").Engine}
 */
export function loadEngine(file) {
  const require = createRequire(resolve(file));
  try {
    require.resolve("boardgame.io");
  } catch {
    throw new Error(`boardgame.io is not installed for ${file}; run npm install boardgame.io in its project`);
  }
  const { version } = require("boardgame.io/package.json");
  if (version.localeCompare("0.49", "en", { numeric: true }) < 0) {
    throw new Error(`${file} has boardgame.io ${version}, and 0.49 or later is needed`);
  }
  return require("boardgame.io/internal");
}
