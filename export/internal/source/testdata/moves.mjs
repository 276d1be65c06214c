// Gives a policy of a game that sends JSON the values of a program, and some faulty ones.
import assert from "node:assert/strict";

import { choose } from "./example.mjs";
import { evaluateMoves } from "./policy.mjs";

const view = { hand: ["a", "b"], life: 3, day: "2026-01-01T00:00:00.000Z" };
const moves = [{ play: "a" }, "pass"];
const wanted = evaluateMoves(view, moves);
assert(moves.includes(choose(view, moves)));
assert.notEqual(evaluateMoves({ ...view, life: 2 }, moves).value, wanted.value);

class Card {
  play = "a";
  draw() {}
}
const rich = { day: new Date(view.day), life: new Number(3), hand: ["a", "b"], none: undefined, odd: NaN, new: "card" };
assert.deepEqual(evaluateMoves(Object.freeze(rich), [new Card(), { toJSON: () => "pass" }]), wanted);

const seated = { seat: 1, seats: [1, 2] };
evaluateMoves(seated, moves);
assert.deepEqual(seated, { seat: 1, seats: [1, 2] });

assert.deepEqual(evaluateMoves(view, []), { probabilities: new Float64Array(), value: wanted.value });
assert.deepEqual([...evaluateMoves(null, ["new", undefined]).probabilities], [0.5, 0.5]);

const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
const most = Array(99_999).fill(0);
evaluateMoves(nested(32), [nested(32), most, most]);
assert.throws(() => evaluateMoves(nested(33), moves), /the view is nested over 32 deep/);
assert.throws(() => evaluateMoves(view, ["pass", [...most, 0]]), /move 1 has over 100000 values/);
assert.throws(() => evaluateMoves(view, "[]"), /moves must be an array/);
assert.throws(() => evaluateMoves(undefined, moves), /the view is missing/);
