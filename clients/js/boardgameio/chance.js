// Many games shuffle with Math.random, and not with the engine's plugin. A seed must repeat those too.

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

let current = seeded(0);

/** Call this before the game is loaded, since a library like lodash keeps the Math.random that it finds. */
export function takeOverMathRandom() {
  Math.random = () => current();
}

/**
 * Has Math.random draw from a generator, until the next call.
 * @param {() => number} generator
 */
export function drawFrom(generator) {
  current = generator;
}
