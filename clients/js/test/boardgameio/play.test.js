import assert from "node:assert/strict";
import { test } from "node:test";
import { Bot } from "../../boardgameio/bot.js";
import { seeded, takeOverChance } from "../../boardgameio/chance.js";
import { hostOf, talk } from "./tables.js";

const { MCTSBot, Step } = await import("boardgame.io/ai");
const { Client } = await import("boardgame.io/client");
const { ActivePlayers, INVALID_MOVE } = await import("boardgame.io/core");
const { Local } = await import("boardgame.io/multiplayer");

takeOverChance();
console.error = () => {}; // the engine reports each invalid move

/** Returns a copy of the example that no other test has run, since the engine writes in a game. */
const muster = async (copy) => (await import(`../../../../examples/muster/game.js?${copy}`)).Muster;

/** Returns a policy that notes what it is shown, and takes the move that a function picks. */
function policyOf(pick, shown = []) {
  return {
    layoutVersion: 1,
    sample: (probabilities) => probabilities.indexOf(1),
    evaluateMoves(view, moves) {
      if (moves.length > 1) shown.push(JSON.parse(JSON.stringify({ view, moves })));
      const picked = moves.length > 1 ? pick(moves) : 0;
      return { probabilities: moves.map((_, i) => Number(i === picked)), value: 0 };
    },
  };
}

const picker = (seed, random = seeded(seed)) => (moves) => Math.floor(random() * moves.length);

/** Refuses "a", after it has changed G. */
const picky = (parts) =>
  talk({
    moves: { say: ({ G }, word) => (G.said.push(word) && word === "a" ? INVALID_MOVE : undefined) },
    ai: { enumerate: () => ["a", "b", "c"].map((word) => ({ move: "say", args: [word] })) },
    ...parts,
  });

test("the host's games are those of the engine's own client, and the Bot is shown what the host sends", async () => {
  const [host, game] = [hostOf(await muster("host")), await muster("client")];
  let stages = 0;
  for (let seed = 0; seed < 12; seed++) {
    const [sent, shown, pick] = [[], [], picker(seed)];
    let position = host.reset(seed);
    while (position.moves) {
      sent.push({ view: position.view, moves: position.moves });
      position = host.step(pick(position.moves));
    }
    const client = Client({ game: { ...game, seed }, debug: false });
    const bot = new Bot({ game, policy: policyOf(picker(seed), shown) });
    while (!client.getState().ctx.gameover) await Step(client, bot);
    assert.deepEqual(shown, sent);
    assert.equal(position.winners[0]?.toString(), client.getState().ctx.gameover.winner);
    stages += sent.filter(({ view }) => view.ctx.activePlayers?.me === "robbed").length;
  }
  assert.ok(stages > 0);
});

test("a plugin that wraps hooks still sees those that a game leaves out", () => {
  const fnWrap = (hook) => (context, ...args) => ({ ...hook(context, ...args), n: context.G.n + 1 });
  const counter = { name: "counter", fnWrap };
  const game = () => talk({ setup: () => ({ said: [], n: 0 }), plugins: [counter] });
  const [host, client] = [hostOf(game()), Client({ game: game(), debug: false })];
  host.reset();
  client.moves.say("a");
  assert.deepEqual(host.step().view.G, client.getState().G);
});

test("a seed repeats a table, whatever else is asked of the host", async () => {
  const game = talk({
    moves: {
      say({ G, random }) {
        G.said.push(Math.random(), random.Number(), crypto.randomUUID(), Date.now(), new Date().toJSON());
      },
    },
    playerView: ({ G }) => Math.random() < 2 && G,
    seed: "fixed",
  });
  const host = hostOf(game, { bots: new Map([["any", (G, ctx, id, moves) => moves[Math.floor(Math.random() * 2)]]]) });
  [5, 5, 6].forEach((seed, table) => host.reset(seed, 2, table));
  host.ask("observe", { seat: 1 });
  await host.ask("bot", { name: "any", seed: 3 });
  const [first, same, other] = [0, 1, 2].map((table) => host.step(0, table).view.G.said);
  assert.deepEqual(first, same);
  assert.deepEqual(first.map((said, i) => said === other[i]), [false, false, false, true, true]);
  assert.equal(host.step().view.G.said[9], "2025-01-01T00:00:01.000Z");
});

test("after an invalid move the player chooses among the rest", async () => {
  const host = hostOf(picky(), { bots: new Map([["first", (G, ctx, id, moves) => moves[0]]]) });
  const { view } = host.reset();
  assert.deepEqual(host.step(0), { seat: 0, view, moves: ["b", "c"].map((word) => ({ move: "say", say: [word] })) });
  assert.match(host.warnings.join(), /refuses, like say\("a"\)/);
  assert.deepEqual(await host.ask("bot", { name: "first", seed: 1 }), { action: 0 });
  assert.deepEqual(host.step(0).view.G.said, ["b"]);
});

test("an event is a move, unless it does nothing", () => {
  const enumerate = () => [{ event: "endTurn" }, ...talk().ai.enumerate()];
  const host = hostOf(talk({ turn: { minMoves: 1 }, ai: { enumerate } }));
  host.reset();
  assert.equal(host.step(0).moves.length, 2);
  assert.equal(host.step(0).moves.length, 3);
  assert.equal(host.step(0).seat, 1);
});

test("active players take turns, and one with no move is passed over", () => {
  const enumerate = (G, ctx, playerID) => (playerID === "1" ? [] : talk().ai.enumerate());
  const host = hostOf(talk({ turn: { activePlayers: ActivePlayers.ALL }, ai: { enumerate } }));
  assert.deepEqual([host.reset(1, 3), host.step(), host.step(), host.step()].map(({ seat }) => seat), [0, 2, 0, 2]);
});

test("the engine's own search is a bot, and a bot's invalid move is named", async () => {
  class Search extends MCTSBot {
    constructor(options) {
      super({ ...options, iterations: 20 });
    }
  }
  const game = talk({ endIf: ({ G }) => G.said.length > 0 && { winner: G.said[0] === "b" ? "0" : "1" } });
  const host = hostOf(game, { bots: new Map([["search", Search], ["wrong", () => ({ move: "say", args: ["z"] })]]) });
  host.reset();
  assert.deepEqual(await host.ask("bot", { name: "search", seed: 1 }), { action: 1 });
  await assert.rejects(host.ask("bot", { name: "wrong", seed: 1 }), /chose say\("z"\), .* are say\("a"\)/);
});

test("the Bot plays in Local, and sends no invalid move", { timeout: 60_000 }, async () => {
  const bots = { 1: Bot.playing(policyOf(() => 0)) };
  const client = Client({ game: picky(), multiplayer: Local({ bots }), playerID: "0", debug: false });
  client.start();
  client.moves.say("c");
  await new Promise((resolve) => client.subscribe((state) => state?.G.said.length === 2 && resolve()));
  assert.deepEqual(client.getState().G.said, ["c", "b"]);
});

test("the Bot sees the same in a client's state as in the server's", async () => {
  const game = talk({ setup: () => ({ deck: [7, 8, 9] }), playerView: ({ G }) => ({ deck: G.deck.length }) });
  const client = Client({ game, playerID: "0", debug: false });
  const shown = [];
  const bot = new Bot({ game: { ...game, moves: { say() {} } }, policy: policyOf(() => 0, shown) });
  await bot.play(client.store.getState(), "0");
  await bot.play(client.getState(), "0");
  assert.deepEqual(shown.map(({ view }) => view.G), [{ deck: 3 }, { deck: 3 }]);
});

test("the Bot refuses what is no policy for it", () => {
  assert.throws(() => new Bot({ game: talk(), policy: {} }), /import \* as policy/);
  assert.throws(() => new Bot({ game: talk(), policy: { ...policyOf(), layoutVersion: 2 } }), /version 2 of the view/);
});
