// Lets trashgym play the game in briscola.mjs. docs/engines.md explains the protocol.
//
//     trashgym train --game "exec:node examples/briscola/host.mjs"

import { createInterface } from "node:readline";
import { Briscola, CARDS, LAYOUT } from "./briscola.mjs";

const description = {
  version: 1,
  id: "briscola",
  title: "Briscola",
  summary: "take the tricks that hold most of the 120 points",
  layout_version: 1,
  players: [2, 4],
  teams: [0, 1, 0, 1],
  observation: LAYOUT,
  actions: CARDS,
  options: [{ name: "margin", type: "bool", default: false, help: "pay the points won over 60, and not just the win" }],
  bots: ["careful"],
  extras: ["observe", "text"],
};

/** @type {{ game: Briscola, margin: boolean }[]} */
const tables = [];

/** @param {{ game: Briscola, margin: boolean }} table */
function position({ game, margin }) {
  if (!game.over) return { seat: game.seat, legal: game.hands[game.seat], indices: game.observe(game.seat) };
  return margin ? { rewards: game.hands.map((_, seat) => game.scores[seat % 2] / 60 - 1) } : { winners: game.winners() };
}

/** @param {{ op: string, table: number, seed: number, rules: { players: number, margin: boolean }, action: number, seat: number }} order */
function answer(order) {
  const table = tables[order.table];
  switch (order.op) {
    case "describe":
      return description;
    case "reset":
      tables[order.table] = { game: new Briscola(order.rules.players, order.seed), margin: order.rules.margin };
      return position(tables[order.table]);
    case "step":
      table.game.play(order.action);
      return position(table);
    case "bot":
      return { action: table.game.careful() };
    case "observe":
      return { indices: table.game.observe(order.seat) };
    case "text":
      return { text: table.game.text(order.seat) };
    default:
      return { error: `the order ${order.op} is not known` };
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(JSON.parse(line).map(answer)) + "\n");
});
