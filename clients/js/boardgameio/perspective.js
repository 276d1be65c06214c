// Counts the players in a game's state from one of them, so that what is learned in one seat holds in all.
// A policy depends on this rule: raise LAYOUT_VERSION in decision.js when it gives other JSON.

/**
 * Where a state keeps something for each player. A list or an object with no such place has no layout.
 * @typedef {object} Layout
 * @property {string[]} [seats] each player's key here, or index
 * @property {Map<string, Layout>} inner by key
 */

const ID = /^(0|[1-9]\d?)$/;
const NUMBERED_PLAYER = /^(p|player)[_-]?\d$/i;
const NAMES_A_PLAYER = /(?<!per_?)(player|owner|dealer|leader|winner|loser)(_?(id|index|idx))?$/i;

/** @type {(value: unknown) => value is Record<string, any>} */
export const isObject = (value) => typeof value === "object" && value !== null;

/**
 * Finds the lists with an item for each player, and the keys like "player1", in a new game.
 * @param {unknown} value part of its state
 * @param {number} players
 * @param {any} other the same part at a table of another size, which tells three players from three piles
 * @returns {Layout | undefined}
 */
function layoutOf(value, players, other) {
  if (!isObject(value)) return undefined;
  const keys = Object.keys(value);
  if (Array.isArray(value)) {
    const follows = value.length === players && other?.length !== players;
    return follows ? { seats: keys, inner: new Map() } : undefined;
  }
  if (keys.every((key) => ID.test(key))) return undefined; // a player's hand may be as long as the table is large
  const numbered = keys.filter((key) => NUMBERED_PLAYER.test(key)).sort();
  /** @type {Layout} */
  const layout = { seats: numbered.length === players ? numbered : undefined, inner: new Map() };
  for (const key of keys) {
    const inner = numbered.includes(key) ? undefined : layoutOf(value[key], players, other?.[key]);
    if (inner) layout.inner.set(key, inner);
  }
  return layout.seats || layout.inner.size > 0 ? layout : undefined;
}

/** @type {(value: unknown, players: number) => boolean} */
function hasOtherNumerals(value, players) {
  if (typeof value === "string") return ID.test(value) && Number(value) >= players;
  return isObject(value) && Object.values(value).some((inner) => hasOtherNumerals(inner, players));
}

/** Renames the players "me", "me+1", "me+2" and so on. */
export class Perspective {
  /**
   * @param {number} players
   * @param {unknown} G that of a new game
   * @param {unknown} otherG that of a new game for another number of players, if there can be one
   */
  constructor(players, G, otherG) {
    this.layout = layoutOf(G, players, otherG);
    // Where "7" is a card, so may "1" be, and only its key can tell.
    this.numeralsAreIDs = !hasOtherNumerals(G, players);
    const seats = [...Array(players).keys()];
    /** By the observer's seat, each player's name by ID. */
    this.names = seats.map((observer) => {
      return new Map(seats.map((after) => [String((observer + after) % players), after === 0 ? "me" : `me+${after}`]));
    });
  }

  /**
   * Returns a game's G as a player counts it.
   * @param {unknown} G
   * @param {string} playerID
   * @returns {any}
   */
  state(G, playerID) {
    return this.names.length === 1 ? G : this.#rename(G, "", this.layout, this.names[Number(playerID)]);
  }

  /**
   * Does the same for any other value, which is under some key.
   * @param {unknown} value
   * @param {string} key
   * @param {string} playerID
   * @returns {any}
   */
  value(value, key, playerID) {
    return this.names.length === 1 ? value : this.#rename(value, key, undefined, this.names[Number(playerID)]);
  }

  /**
   * @param {any} value
   * @param {string} key the nearest above it
   * @param {Layout | undefined} layout
   * @param {Map<string, string>} names
   * @returns {unknown}
   */
  #rename(value, key, layout, names) {
    if (typeof value === "string") {
      const name = value.length <= 2 && names.get(value);
      return name && (this.numeralsAreIDs || NAMES_A_PLAYER.test(key)) ? name : value;
    }
    if (typeof value === "number" && value < names.size && NAMES_A_PLAYER.test(key)) {
      return names.get(String(value)) ?? value;
    }
    if (!isObject(value)) return value;
    if (Array.isArray(value) && !(layout?.seats && value.length <= names.size)) {
      return value.map((item) => this.#rename(item, key, undefined, names));
    }
    const keys = Object.keys(value);
    const byID = key === "players" || keys.every((own) => names.has(own));
    /** @type {Record<string, unknown>} */
    const renamed = {};
    for (const own of keys) {
      const name = byID ? names.get(own) : layout?.seats && names.get(`${layout.seats.indexOf(own)}`);
      renamed[name ?? own] = this.#rename(Reflect.get(value, own), name ? "" : own, layout?.inner.get(own), names);
    }
    return renamed;
  }
}
