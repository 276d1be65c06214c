// Each seat picks one of three fruits, twice, and the dearer basket wins. The game sends JSON.

import { createInterface } from "node:readline";

/** @type {Record<string, number>} */
const prices = { fig: 1, pear: 2, plum: 3, mango: 4 };
const fruits = Object.keys(prices);

/** @typedef {{ chance: number, turn: number, offer: string[], baskets: string[][] }} Table */
/** @type {Table[]} */
const tables = [];

/** @param {Table} table */
function position(table) {
  const sums = table.baskets.map((basket) => basket.reduce((sum, fruit) => sum + prices[fruit], 0));
  if (table.turn === 4) return { winners: [0, 1].filter((seat) => sums[seat] === Math.max(...sums)) };
  table.offer = [0, 1, 2].map(() => {
    table.chance = (Math.imul(table.chance, 1664525) + 1013904223) >>> 0;
    return fruits[(table.chance >>> 16) % fruits.length];
  });
  const seat = table.turn % 2;
  const view = { hand: table.baskets[seat], lead: sums[seat] - sums[1 - seat], last: table.turn > 1 };
  return { seat, view, moves: table.offer.map((pick) => ({ pick })) };
}

/** @param {{ op: string, table: number, seed: number, action: number }} order */
function answer(order) {
  if (order.op === "describe") return { version: 1, id: "fruit", players: 2 };
  if (order.op === "reset") tables[order.table] = { chance: order.seed, turn: 0, offer: [], baskets: [[], []] };
  const table = tables[order.table];
  if (order.op === "step") table.baskets[table.turn++ % 2].push(table.offer[order.action]);
  return position(table);
}

createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(JSON.parse(line).map(answer)) + "\n");
});
