// Two players take one to three counters from a heap in turn. Whoever takes the last one wins.

import { createInterface } from "node:readline";

const description = {
  version: 1,
  id: "heap",
  layout_version: 1,
  players: 2,
  observation: [{ name: "counters", size: 12 }],
  actions: ["one", "two", "three"],
  options: [{ name: "misere", type: "bool", default: false, help: "the last counter loses" }],
  bots: ["greedy"],
};

/** @typedef {{ counters: number, seat: number, misere: boolean }} Table */
/** @type {Table[]} */
const tables = [];

/** @param {Table} table */
function position({ counters, seat, misere }) {
  if (counters === 0) return { winners: [misere ? seat : 1 - seat] };
  return { seat, legal: [0, 1, 2].slice(0, counters), indices: [counters] };
}

/** @param {{ op: string, table: number, seed: number, rules: { misere: boolean }, action: number }} order */
function answer(order) {
  if (order.op === "describe") return description;
  if (order.op === "reset") tables[order.table] = { counters: 8 + (order.seed % 4), seat: 0, misere: order.rules.misere };
  const table = tables[order.table];
  if (order.op === "bot") return { action: Math.min(table.counters, 3) - 1 };
  if (order.op === "step") {
    table.counters -= order.action + 1;
    table.seat = 1 - table.seat;
  }
  return position(table);
}

createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(JSON.parse(line).map(answer)) + "\n");
});
