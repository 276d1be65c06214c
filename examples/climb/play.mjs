// Plays a policy's pair against a pair that moves at random, in the package that README.md builds:
//
//   node play.mjs runs/first/policy.safetensors
import { loadPolicy, newTable } from "./dist/index.js";

const games = 200;
const policy = await loadPolicy(process.argv[2]);
const random = await loadPolicy(process.argv[2], { level: "easy" });
const table = await newTable("climb");

let wins = 0;
let seed = 0;
for (let game = 0; game < games; game++) {
  for (table.reset(game); table.status === "running"; ) {
    const player = table.teams?.[table.seat] === 0 ? policy : random;
    table.step(player.act(table.view(table.seat), { seed: seed++ }).action);
  }
  if (table.result && table.result.rewards[0] > 0) wins++;
}
for (const event of table.events(0)) console.log(event.text);
console.log(`The policy's pair won ${wins} of ${games} games.`);
