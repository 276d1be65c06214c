// Plays the exported opponent against the greedy bot in boardgame.io's own client, with no trashgym running.
//
//     node --import ./clients/js/boardgameio/imports.js examples/muster/duel.js opponent/policy.mjs 1000

import { pathToFileURL } from "node:url";
import { Step } from "boardgame.io/ai";
import { Client } from "boardgame.io/client";
import { Bot } from "../../clients/js/boardgameio/bot.js";
import { Muster } from "./game.js";
import { GreedyBot } from "./greedy.js";

const [file, count = "1000"] = process.argv.slice(2);
const games = Number(count);
const policy = await import(pathToFileURL(file).href);
const trained = new Bot({ game: Muster, policy, seed: 1 });
const greedy = new GreedyBot({ enumerate: /** @type {any} */ (Muster.ai).enumerate });

let wins = 0;
for (let seed = 0; seed < games; seed++) {
  const seat = String(seed % 2);
  const client = Client({ game: { ...Muster, seed }, debug: false });
  let { ctx } = client.store.getState();
  while (!ctx.gameover) {
    const [mover = ctx.currentPlayer] = Object.keys(ctx.activePlayers ?? {});
    await Step(client, mover === seat ? trained : greedy);
    ({ ctx } = client.store.getState());
  }
  if (ctx.gameover.winner === seat) wins += 1;
  if (ctx.gameover.draw) wins += 0.5;
}
console.log(JSON.stringify({ games, win_rate: wins / games }));
