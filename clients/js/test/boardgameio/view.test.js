import assert from "node:assert/strict";
import { test } from "node:test";
import { hostOf, talk } from "./tables.js";

const { PlayerView } = await import("boardgame.io/core");
const { PluginPlayer } = await import("boardgame.io/plugins");

/** Returns G as seat 1 is shown it. */
function seen(setup, players = 2, parts = {}) {
  const host = hostOf(talk({ setup, ...parts }));
  host.reset(1, players);
  return host.ask("observe", { seat: 1 }).view.G;
}

test("players are counted from the observer, however a game keeps them", () => {
  const G = {
    byID: { 0: "a", 1: "b", 2: "c" },
    scores: [5, 6, 7],
    named: { player1: "a", player2: "b", player3: "c", pot: 1 },
    trick: [{ by: "0", owner: 2, power: 1 }],
    cardsPerPlayer: 1,
  };
  assert.deepEqual(seen(() => G, 3), {
    byID: { me: "b", "me+1": "c", "me+2": "a" },
    scores: { me: 6, "me+1": 7, "me+2": 5 },
    named: { me: "b", "me+1": "c", "me+2": "a", pot: 1 },
    trick: [{ by: "me+2", owner: "me+1", power: 1 }],
    cardsPerPlayer: 1,
  });
});

test("cards and piles are not taken for players", () => {
  const deck = ["0", "1", "7"];
  assert.deepEqual(seen(() => ({ deck, lastPlayer: "1" })), { deck, lastPlayer: "me" });
  assert.deepEqual(seen(() => ({ hands: [[3, 4], [5, 6]] })).hands, { me: [5, 6], "me+1": [3, 4] });
  assert.deepEqual(seen(() => ({ 0: { hand: [3, 4] }, 1: { hand: [5, 6] } })).me, { hand: [5, 6] });
  const setup = ({ ctx }) => ({ piles: [1, 2], coins: ctx.playOrder.map(Number) });
  assert.deepEqual(seen(setup, 2, { minPlayers: 2, maxPlayers: 4 }), { piles: [1, 2], coins: { me: 1, "me+1": 0 } });
});

test("no secret reaches a view, a move or a user's facts", () => {
  const position = (hidden) => {
    const game = talk({
      setup: () => ({ secret: hidden, players: { 0: { hand: ["x"] }, 1: { hand: [hidden] } } }),
      playerView: PlayerView.STRIP_SECRETS,
      plugins: [
        PluginPlayer({ setup: (id) => (id === "0" ? "mine" : hidden), playerView: (all, id) => ({ [id]: all[id] }) }),
      ],
    });
    game.ai.facts = (move, seen) => ({ move, seen });
    return hostOf(game).reset(hidden.length);
  };
  const { view, moves } = position("ace");
  assert.deepEqual(position("queen"), { seat: 0, view, moves });
  assert.deepEqual(view.plugins, { player: { players: { me: "mine" } } });
  assert.deepEqual(moves[1].facts.move, { move: "say", args: ["b"] });
  assert.deepEqual(moves[1].facts.seen.G, { players: { 0: { hand: ["x"] } } });
});

test("a game with no playerView is told so, and has no critic", () => {
  const endIf = ({ G }) => G.said.length > 0 && "draw";
  for (const [playerView, extras] of [[undefined, []], [({ G }) => G, ["observe"]]]) {
    const host = hostOf(talk({ playerView, endIf }));
    assert.deepEqual(host.describe().extras, extras);
    assert.equal(host.warnings.some((text) => text.includes("the policy sees all of G")), !playerView);
  }
});

test("a move names the card that it points at", () => {
  const cards = (hand, args) => {
    const ai = { enumerate: () => args.map((arg) => ({ move: "say", args: [arg] })) };
    return hostOf(talk({ setup: () => ({ hands: [hand, []] }), ai })).reset().moves.map((move) => move.card?.say);
  };
  const [ace, king] = [{ id: 1, rank: "A" }, { id: 0, rank: "K" }];
  assert.deepEqual(cards(["ace", "king"], [1, 0]), ["king", "ace"]);
  assert.deepEqual(cards([ace, king], [1, 0]), [ace, king]);
  assert.deepEqual(cards([1, 0], [1, 0]), [undefined, undefined], "the cards themselves");
  assert.deepEqual(cards(["ace", "king"], [1, 5]), [undefined, undefined], "bids");
});

test("every form of an enumerated move is read", () => {
  const enumerate = () => [
    { move: "say", args: "1" },
    { move: "move", args: [2] },
    { move: "pass", args: null },
    { event: "endTurn" },
    { type: "GAME_EVENT", payload: { type: "setStage", args: ["x"] } },
  ];
  assert.deepEqual(hostOf(talk({ ai: { enumerate } })).reset().moves, [
    { move: "say", say: ["me+1"] },
    { move: "move", args: [2] },
    { move: "pass" },
    { event: "endTurn" },
    { event: "setStage", setStage: ["x"] },
  ]);
  assert.throws(() => hostOf(talk({ ai: { enumerate: () => ["say"] } })).reset(), /a move is like .* and not "say"/);
});
