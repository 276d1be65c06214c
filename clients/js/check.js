// Checks of what a caller passes in.

/**
 * Tells an object of keys and values from a Map, an array and the like, whose content would be missed.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isRecord(value) {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/**
 * JSON would turn undefined and NaN into what Go reads as 0.
 * @param {string} name
 * @param {number} value
 */
export function whole(name, value) {
  if (!Number.isSafeInteger(value)) throw wrong(name, value, "a whole number below 2^53");
  return value;
}

/**
 * Refuses an option that would otherwise be passed over in silence.
 * @template {object} T
 * @param {T} options
 * @param {string[]} names
 */
export function known(options, ...names) {
  if (!isRecord(options)) throw wrong("options", options, `an object with ${names.join(" or ")}`);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TypeError(`option "${unknown}" is not known (valid: ${names.join(", ")})`);
  return options;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} right
 */
export function wrong(name, value, right) {
  return new TypeError(`${name} is ${typeof value === "string" ? JSON.stringify(value) : value}; it must be ${right}`);
}
