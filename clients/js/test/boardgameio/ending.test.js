import assert from "node:assert/strict";
import { test } from "node:test";
import { hostOf, talk } from "./tables.js";

const endingWith = (gameover, parts) => talk({ endIf: ({ G }) => G.said.length > 0 && gameover, ...parts });

function lastPosition(gameover, players, settings) {
  const host = hostOf(endingWith(gameover), settings);
  host.reset(1, players);
  return host.step();
}

test("the usual shapes of gameover", () => {
  const shapes = [
    [[1], "1", { winner: "1" }, { winner: 1 }, { winner: { id: "1" } }, { scores: [1, 5, 2] }, { losers: ["0", 2] }],
    [[0], "0", { winner: 0, draw: false }, { winner: "0", scores: { 0: 1, 1: 9, 2: 9 } }],
    [[0, 2], ["0", "2"], { winners: [0, 2] }, { winner: ["0", "2"] }, { loser: "1" }, { score: { 0: 3, 1: 1, 2: 3 } }],
    [[], "draw", { draw: true }, { tie: true }, { winner: null }, { winner: "Draw" }, { result: "draw" }],
    [[0, 1, 2], "win", { won: true }, { victory: true, score: 3 }, { result: "Victory" }, { lost: false }],
    [[], "lost", { won: false }, { lose: true }, { winner: false }],
  ];
  for (const [winners, ...all] of shapes) {
    for (const gameover of all) assert.deepEqual(lastPosition(gameover, 3), { winners }, JSON.stringify(gameover));
  }
});

test("an ending that names no player is refused, and ai.outcome mends it", () => {
  for (const gameover of [true, { winner: 2 }, { winner: "red", scores: [1, 2] }, { scores: [1] }, { why: 0 }]) {
    assert.throws(() => hostOf(endingWith(gameover)).describe(), /which of the players 0 to 1 won.*ai\.outcome/);
  }
  const ai = { ...talk().ai, outcome: ({ G }) => G.said.length === 2 && { winner: "1" } };
  const host = hostOf(talk({ ai }));
  host.reset();
  assert.equal(host.step().seat, 1);
  assert.deepEqual(host.step(), { winners: [1] });
});

test("teams win together, and scores can be played for", () => {
  const teams = [0, 1, 0, 1];
  assert.deepEqual(lastPosition({ winner: "3" }, 4, { teams }), { winners: [1, 3] });
  assert.deepEqual(lastPosition({ scores: [5, 6, 5, 0] }, 4, { teams }), { winners: [0, 2] });
  assert.deepEqual(lastPosition({ winner: 0, scores: [5, 3] }, 2, { scores: true }), { winners: [0], rewards: [5, 3] });
  assert.deepEqual(lastPosition({ score: 7 }, 2, { teams: [0, 0] }), { rewards: [7, 7] });
  assert.deepEqual(lastPosition({ scores: [4] }, 1), { rewards: [4] });
  assert.throws(() => lastPosition({ winner: 0 }, 2, { scores: true }), /--scores needs/);
});

test("the description tells the sizes of table, and who plays together", () => {
  const described = (gameover, parts, settings) => {
    const { players, teams, payoff } = hostOf(endingWith(gameover, parts), settings).describe();
    return [players, teams, payoff];
  };
  assert.deepEqual(described({ draw: true }), [[2], undefined, "win"]);
  assert.deepEqual(described({ winner: 0 }, { minPlayers: 3, maxPlayers: 4 }), [[3, 4], undefined, "win"]);
  assert.deepEqual(described({ winner: 0 }, {}, { players: 5 }), [[5], undefined, "win"]);
  assert.deepEqual(described({ won: false }), [[2], [0, 0], "win"]);
  assert.deepEqual(described({ score: 3 }, { minPlayers: 1, maxPlayers: 3 }), [[2, 1, 3], [0, 0, 0], "scores"]);
  assert.deepEqual(described({ score: 3 }, { maxPlayers: 1 }), [[1], [0], "scores"]);
  assert.throws(() => described({ winner: 0 }, { maxPlayers: 4 }, { players: 5 }), /for 1 to 4 players, and not 5/);
});

test("a game that never ends is cut off", () => {
  const host = hostOf(talk(), { maxMoves: 3 });
  host.reset();
  assert.deepEqual([host.step().seat, host.step().seat, host.step()], [1, 0, { truncated: true }]);
  host.describe();
  assert.match(host.warnings.join("\n"), /cut off after 3 moves.*\nno game of random play has ended/);
});

test("a game of scores that is cut off pays the worst of random play", () => {
  const gameover = ({ G }) => G.said.length > 4 && { scores: [-7, -2] };
  const settings = { scores: true, maxMoves: 10 };
  const stalls = { endIf: gameover, ai: { enumerate: (G, ctx) => (ctx.numPlayers === 3 ? [] : talk().ai.enumerate()) } };
  const stuck = hostOf(talk(stalls), settings);
  stuck.describe();
  assert.deepEqual(stuck.reset(1, 3), { truncated: true, rewards: [-7, -7, -7] });
});

test("with no move left a solitaire is lost, and another game is not scored", () => {
  const game = () => talk({ ai: { enumerate: (G) => (G.said.length > 0 ? [] : talk().ai.enumerate()) } });
  for (const [players, position] of [[1, { winners: [] }], [2, { truncated: true }]]) {
    const host = hostOf(game());
    host.reset(7, players);
    assert.deepEqual(host.step(), position);
    assert.equal(/no active player has a valid move \(in turn 2, with the seed 7\)/.test(host.warnings), players > 1);
  }
  assert.throws(() => hostOf(talk({ ai: { enumerate: () => [] } })).describe(), /no game can begin: ai.enum/);
  assert.throws(() => hostOf(talk({ endIf: () => "0" })).describe(), /no game can begin: it is over/);
});
