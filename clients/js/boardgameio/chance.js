// Many games shuffle with Math.random, give each card a UUID, or note the time. A seed must repeat those too.

import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";

/**
 * Returns a generator of numbers from 0 to below 1. It is SplitMix32.
 * @param {number} seed
 */
export function seeded(seed) {
  let state = Math.imul(seed, 0x2c1b3c6d) ^ (seed >>> 15);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  };
}

const START = Date.UTC(2025, 0, 1);

let random = seeded(0);
/** @type {number | undefined} */
let time;

function randomUUID() {
  const digit = (/** @type {string} */ mark) => (mark === "x" ? random() * 16 : 8 + random() * 4) | 0;
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (mark) => digit(mark).toString(16));
}

/** Call this before the game is loaded, since a library like lodash keeps the functions that it finds. */
export function takeOverChance() {
  Math.random = () => random();
  Object.assign(crypto, { randomUUID });
  Object.assign(globalThis.crypto, { randomUUID });
  syncBuiltinESMExports();
  const realNow = Date.now;
  Date.now = () => time ?? realNow();
  globalThis.Date = new Proxy(Date, {
    construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [Date.now()], target),
  });
}

/**
 * Has a game's code draw from a generator, until the next call.
 * @param {() => number} generator
 * @param {number} [moves] its clock has gone on a second for each; without them it has the real time
 */
export function drawFrom(generator, moves) {
  random = generator;
  time = moves === undefined ? undefined : START + 1000 * moves;
}
