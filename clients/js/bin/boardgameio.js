#!/usr/bin/env node
// Lets trashgym play a game of boardgame.io as it is. See docs/boardgameio.md.

import { parse } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { takeOverChance } from "../boardgameio/chance.js";
import { Host } from "../boardgameio/host.js";
import { loadBot, loadEngine, loadGame, parseSource } from "../boardgameio/load.js";
import { Output } from "../boardgameio/output.js";
import { tuneProcess } from "../boardgameio/tune.js";

const USAGE = `usage: trashgym train --game "exec:node boardgameio.js FILE[:EXPORT] [flags]"

  --bot NAME=FILE[:EXPORT]  a bot of yours, to train and measure against; repeat it for more, weakest first
  --players N               the size of the table, if the game has no minPlayers and maxPlayers (default 2)
  --teams 0,1,0,1           each player's team
  --scores                  play for the scores in gameover, and not for the win
  --max-moves N             cut a game off after so many (default 2000)
  --id NAME                 the game's name in a policy (default: its name)`;

/**
 * @param {string} flag
 * @param {string} text
 * @param {number} least
 * @param {number} most
 */
function wholeNumber(flag, text, least, most) {
  const n = text.trim() === "" ? NaN : Number(text);
  if (Number.isInteger(n) && n >= least && n <= most) return n;
  throw new Error(`${flag} takes a whole number from ${least} to ${most}, and not ${JSON.stringify(text)}`);
}

/** @param {string[]} flags */
async function loadBots(flags) {
  const bots = new Map();
  for (const flag of flags) {
    const [, name, source] = /^([^=]+)=(.+)$/.exec(flag) ?? [];
    if (!name) throw new Error(`--bot takes NAME=FILE or NAME=FILE:EXPORT, and not ${JSON.stringify(flag)}`);
    if (bots.has(name)) throw new Error(`--bot has the name ${name} twice`);
    bots.set(name, await loadBot(parseSource(source)));
  }
  return bots;
}

/** @param {Output} output */
async function start(output) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      bot: { type: "string", multiple: true, default: [] },
      players: { type: "string" },
      teams: { type: "string" },
      scores: { type: "boolean" },
      "max-moves": { type: "string", default: "2000" },
      id: { type: "string" },
    },
  });
  if (positionals.length !== 1) throw new Error("give one file, which exports the game");
  const source = parseSource(positionals[0]);
  const players = values.players === undefined ? undefined : wholeNumber("--players", values.players, 1, 64);
  const teams = values.teams?.split(",").map((team) => wholeNumber("--teams", team, 0, 63));
  const maxMoves = wholeNumber("--max-moves", values["max-moves"], 1, 50_000);
  if (teams && teams.length !== (players ?? teams.length)) {
    throw new Error(`--teams has ${teams.length} entries for ${players} players`);
  }
  const engine = loadEngine(source.file);
  const [exported, game] = await loadGame(source);
  const name = game.name ?? (exported === "default" ? parse(source.file).name : exported);
  const id = values.id ?? (name.toLowerCase().match(/\w+/g)?.join("-").slice(0, 64) || "game");
  const bots = await loadBots(values.bot);
  const warn = output.warn.bind(output);
  return new Host(engine, game, { id, bots, players, teams, maxMoves, scores: values.scores, warn });
}

/**
 * Returns an error's words, and its place if that is in the user's code.
 * @param {any} error
 */
function explain(error) {
  const top = /^ +(at .*)/m.exec(error?.stack)?.[1];
  const isOwn = top?.includes(new URL("..", import.meta.url).href) || top?.includes("node:");
  return top && !isOwn ? `${error}, ${top}` : String(error?.message ?? error);
}

const args = process.argv.slice(2);
if (args.length === 0 || args.includes("--help") || args.includes("-h")) {
  console.error(USAGE);
  process.exit(args.length === 0 ? 2 : 0);
}
const output = new Output();
tuneProcess();
takeOverChance();
// A failure to start is the answer to the first order, and so becomes trashgym's own error.
const host = await start(output).catch((error) => ({ answer: () => Promise.reject(error) }));
for await (const line of createInterface({ input: process.stdin })) {
  const answers = [];
  for (const order of JSON.parse(line)) {
    output.speaks ||= order.op === "describe";
    try {
      answers.push(JSON.stringify(await host.answer(order)));
    } catch (error) {
      answers.push(JSON.stringify({ error: explain(error) }));
    }
  }
  output.answer(`[${answers}]`);
}
process.exit(); // the game may have left a timer running
