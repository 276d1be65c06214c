// Uses two policies in one program: the manual's, and that of the market.
import assert from "node:assert/strict";

import * as big from "./big_policy.mjs";
import { choose } from "./example.mjs";
import { observationSize, sample } from "./policy.mjs";

assert.equal(choose(new Float32Array(observationSize), [2]), 2);

const observation = Array(big.observationSize).fill(0.5);
const mask = new Uint8Array(big.actions);
const { probabilities: none, value } = big.evaluate(observation, mask);
assert(none.every((p) => p === 0) && sample(none) === -1 && value === big.evaluateLegal(observation, []).value);

const legal = [big.actions - 1, 0, 300];
for (const a of legal) mask[a] = 1;
const [all, listed] = [big.evaluate(observation, mask), big.evaluateLegal(observation, legal)];
assert(all.value === value && listed.value === value);
assert(listed.probabilities.every((p, i) => p > 0 && Math.abs(p - all.probabilities[legal[i]]) < 1e-12));

const once = big.evaluateLegal(observation, [legal[0], legal[0], legal[1], legal[2], legal[1]]).probabilities;
assert.deepEqual([...once], [listed.probabilities[0], 0, listed.probabilities[1], listed.probabilities[2], 0]);

assert.deepEqual([0, 0.25, 1].map((uniform) => sample([0, 0.25, 0.5, 0], uniform)), [1, 2, 2]);

assert.throws(() => big.evaluate([1], mask), /observation has/);
assert.throws(() => big.evaluate(observation, legal), /mask has/);
assert.throws(() => big.evaluateLegal(observation, [big.actions]), /legal holds/);
assert.throws(() => big.evaluate(observation.with(1, undefined), mask), /observation\[1\]/);

process.stdout.write([big.game, ...big.actionNames].join("|"));
