// Plays an exported policy against the bot, in the game's own engine and with no trashgym.
//
//     node examples/briscola/duel.mjs opponent/policy.mjs 10000

import { pathToFileURL } from "node:url";
import { Briscola, chance } from "./briscola.mjs";

const policy = await import(pathToFileURL(process.argv[2]).href);
const games = Number(process.argv[3] ?? 10000);
const random = chance(1);

/** @param {Briscola} game */
function choose(game) {
  const observation = new Float32Array(policy.observationSize);
  for (const index of game.observe(game.seat)) observation[index] = 1;
  const legal = game.hands[game.seat];
  return legal[policy.sample(policy.evaluateLegal(observation, legal).probabilities, random())];
}

let wins = 0;
for (let n = 0; n < games; n++) {
  const game = new Briscola(2, n + 1);
  const seat = n % 2;
  while (!game.over) game.play(game.seat === seat ? choose(game) : game.careful());
  const winners = game.winners();
  if (winners.includes(seat)) wins += 1 / winners.length;
}
console.log(JSON.stringify({ games, win_rate: wins / games }));
