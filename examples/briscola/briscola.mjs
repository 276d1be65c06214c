// Briscola, for two players or two pairs: the rules, an encoder and a bot. Nothing here knows trashgym.
//
// Each seat holds three cards, plays any of them to a trick, and then draws. The highest trump takes the
// trick, or else the highest card of the suit that was led. The side with over 60 of the 120 points wins.

const RANKS = ["two", "four", "five", "six", "seven", "jack", "knight", "king", "three", "ace"]; // weakest first
const POINTS = [0, 0, 0, 0, 0, 2, 3, 4, 10, 11];
const SUITS = ["trumps", "cups", "coins", "swords"]; // counted from the trumps, so that a policy learns each thing once

/** The names of the cards. A card is an index into this, and so is the action that plays it. */
export const CARDS = SUITS.flatMap((suit) => RANKS.map((rank) => `${rank} of ${suit}`));

/** The parts of an observation, in order. */
export const LAYOUT = [
  { name: "hand", size: 40, encoding: "1 for each card" },
  { name: "trick", size: 120, encoding: "the card played 1, 2 and 3 seats before this one" },
  { name: "taken", size: 40, encoding: "1 for each card of the earlier tricks" },
  { name: "turned", size: 10, encoding: "the rank of the trump that lies face up, and is drawn last" },
  { name: "scores", size: 42, encoding: "our points and then theirs, each in 21 steps of 3; the last is for 60 and more" },
  { name: "pairs", size: 1, encoding: "1 in a game of four" },
];

/** @param {number} card */
const suit = (card) => Math.floor(card / 10);
/** @param {number} card */
const points = (card) => POINTS[card % 10];
/** @param {number} card @param {number} best */
const beats = (card, best) => (suit(card) === suit(best) ? card > best : suit(card) === 0);

/**
 * Returns a source of numbers from 0 up to 1. Math.random takes no seed, so it would not repeat a deal.
 * @param {number} seed
 */
export function chance(seed) {
  let state = seed >>> 0 || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x9e3779b1) >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < 8; i++) next(); // so that seeds 1 and 2 have nothing in common
  return next;
}

export class Briscola {
  /** @param {number} players 2, or 4 with partners opposite @param {number} seed */
  constructor(players, seed) {
    const random = chance(seed);
    const deck = [...CARDS.keys()];
    for (let i = deck.length - 1; i > 0; i--) {
      const j = Math.floor(random() * (i + 1));
      [deck[i], deck[j]] = [deck[j], deck[i]];
    }
    /** Cards are drawn from its end, and the first lies face up. */
    this.stock = deck.map((card) => (card + 40 - 10 * suit(deck[0])) % 40);
    this.turned = this.stock[0];
    this.hands = Array.from({ length: players }, () => this.stock.splice(-3));
    this.trick = /** @type {number[]} */ ([]);
    this.taken = /** @type {number[]} */ ([]);
    this.scores = [0, 0]; // of the even seats, and of the odd ones
    this.seat = 0;
  }

  get over() {
    return this.taken.length === CARDS.length;
  }

  /** @param {number} card of the seat whose turn it is */
  play(card) {
    const players = this.hands.length;
    this.hands[this.seat] = this.hands[this.seat].filter((held) => held !== card);
    this.trick.push(card);
    this.seat = (this.seat + 1) % players;
    if (this.trick.length < players) return;
    this.seat = (this.seat + this.trick.indexOf(this.best())) % players;
    for (const won of this.trick.splice(0)) {
      this.scores[this.seat % 2] += points(won);
      this.taken.push(won);
    }
    for (let i = 0; i < players; i++) this.hands[(this.seat + i) % players].push(...this.stock.splice(-1));
  }

  /** Returns the card that is taking the trick. */
  best() {
    return this.trick.reduce((best, card) => (beats(card, best) ? card : best));
  }

  /** Returns the seats that won, which after a tie is all. */
  winners() {
    return [...this.hands.keys()].filter((seat) => this.scores[seat % 2] >= 60);
  }

  /**
   * Returns all that a seat knows, as the indices of the inputs that are 1. The others are 0.
   * @param {number} seat
   */
  observe(seat) {
    const players = this.hands.length;
    const leader = this.seat - this.trick.length;
    const indices = [...this.hands[seat]];
    for (const [i, card] of this.trick.entries()) {
      const before = (seat - leader - i + players) % players;
      if (before > 0) indices.push(40 * before + card);
    }
    for (const card of this.taken) indices.push(160 + card);
    indices.push(200 + this.turned);
    for (const side of [0, 1]) indices.push(210 + 21 * side + Math.min(20, Math.floor(this.scores[(seat + side) % 2] / 3)));
    if (players === 4) indices.push(252);
    return indices;
  }

  /** @param {number} seat */
  text(seat) {
    const names = (/** @type {number[]} */ cards) => cards.map((card) => CARDS[card]).join(", ") || "none";
    return [
      `Points: ${this.scores[seat % 2]} to ${this.scores[1 - (seat % 2)]}. Stock: ${this.stock.length}, over the ${CARDS[this.turned]}.`,
      `Last trick: ${names(this.taken.slice(-this.hands.length))}`,
      `This trick: ${names(this.trick)}`,
      `Your hand: ${names(this.hands[seat])}`,
    ].join("\n");
  }

  /** Returns the move of a careful beginner: take a trick that is worth it, or else throw the least useful card. */
  careful() {
    const cost = (/** @type {number} */ card) => (suit(card) === 0 ? 100 : 0) + (card % 10) + 10 * points(card);
    const hand = this.hands[this.seat].toSorted((a, b) => cost(a) - cost(b));
    if (this.trick.length === 0) return hand[0];
    const best = this.best();
    const partners = this.trick.length - this.trick.indexOf(best) === 2;
    const takers = partners ? [] : hand.filter((card) => beats(card, best));
    const worthATrump = this.trick.some((card) => points(card) > 2);
    return takers.findLast((card) => suit(card) !== 0) ?? (worthATrump ? takers[0] : undefined) ?? hand[0];
  }
}
