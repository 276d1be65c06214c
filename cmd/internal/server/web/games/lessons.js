// How to play each game, for someone who has never seen it. A paragraph that the rules leave out is false.

import { count } from "../dom.js";
import { faces, isDrawn } from "./traders-cards.js";

/** @import { Drawing } from "../scene.js" */
/** @typedef {NonNullable<Drawing<unknown>["howToPlay"]>} Lessons */

/** @param {string[]} words */
const list = (words) => new Intl.ListFormat("en-GB").format(words);

/** @type {Lessons} */
export function trashLessons(rules) {
  /** @param {string} name */
  const on = (name) => rules[name] === "true";
  const courts = ["Jacks", "Queens", "Kings"];
  const wild = [...courts.filter((name) => rules.wilds.includes(name[0])), ...(on("jokers") ? ["Jokers"] : [])];
  const dead = courts.filter((name) => !wild.includes(name) && !(name === "Kings" && on("king_redraw")));
  return {
    "The aim": [
      "You have a row of face-down cards in numbered slots. Be the first to fill each slot with its own card: an Ace in the first, a 2 in the second, and so on. Suits do not matter.",
      on("last_turn") && "Once a row is complete, each of the others has one more turn. All who finish win the round.",
      rules.match !== "round" && "Win a round, and your next row is one card shorter. Win with a row of one, and the game is yours.",
      rules.match === "hands" && `After ${count(Number(rules.hands), "round")} at the latest, the shortest row wins.`,
    ],
    "Your turn": [
      "Draw from the stock, or take the top discard if you can use it. Put the card in its slot, pick up the one that lay there, and play that in the same way.",
      `A card is dead if its slot is filled or your row has no such slot.${dead.length > 0 ? ` ${list(dead)} are always dead.` : ""} Discard a dead card, and your turn is over.`,
      wild.length > 0 && `${list(wild)} are wild, and fill any face-down slot that you choose. ` +
        (on("swap_wilds") ? "If you get that slot's number later, it takes the slot and you place the wild again." : "There a wild stays, so that slot's number is dead for you."),
      on("king_redraw") && "A King is discarded, but you draw again from the stock.",
      on("allow_pass") && "If the top discard is no use to you, you may pass.",
      "At the Slow and Normal paces you turn your own cards. At Fast and Instant, moves that leave no choice are made for you.",
    ],
  };
}

/** @type {Lessons} */
export const warLessons = (rules) => ({
  "The aim": ["You have three walls and five cards. Trash that hits a wall stays on it, and at 4 damage the wall falls. With no wall left you are out, and the last player in wins."],
  "Your turn": [
    "The turn goes to whoever is attacked. It has up to three steps, and where you have only one possible move it is made for you: with no defence in hand, you take the hit.",
    "First defend, with at most one card against each piece. A Shield stops a piece no bigger than its number. A Deflect moves it to another of your walls. " +
      "A Mace bats it on to the player that the card names, and you then neither mend nor attack.",
    "Then you may mend. A Burn clears Trash off your walls, up to its number in all. A Repair rebuilds a fallen wall.",
    "Last, you must attack if you hold Trash: throw one piece at any wall of an opponent, or up to three at one wall with a Catapult. " +
      "If you hold none, discard a card and draw one, and throw that at once if it is Trash.",
    rules.redraw === "immediate" ? "You draw back up to five cards after each defence, Burn or Repair, and when your turn ends." : "When your turn ends you draw back up to five cards.",
  ],
  Torches: [
    "Used cards are recycled: each time the draw pile runs out they become the new one, and the torch phase goes up by one. It starts at 1.",
    "The small flames on a card are its torches. A card with one torch leaves the game when it is used. One with two does so from phase 2 on, and so forth. So the defences run out, and the Trash does not.",
  ],
});

/** @type {Lessons} */
export function tradersLessons(rules) {
  /** @param {boolean} drawn */
  const glossary = (drawn) => Object.entries(faces)
    .filter(([name]) => isDrawn(name) === drawn && Number(rules[`cards.${name}`]) > 0 && (name !== "meme" || rules.memes === "true"))
    .map(([, { title, text }]) => `${title}: ${text.charAt(0).toLowerCase()}${text.slice(1)}.`);
  return {
    "The aim": [
      `Get rid of your $8. The Rug Pull lies somewhere in ${rules.preset === "classic" ? "the lower half of " : ""}the deck. When it is drawn, the player with the least cash wins. A tie goes to the most coins.`,
      "Plain coins end up worthless, which is good. A Stop Loss (SL) is then sold for you at the last price, which is bad. Nobody sees which kind the others hold.",
    ],
    "Your turn": [
      "First play as many cards as you like. Then you must trade: buy coins off the top of the pile, or sell some, at the price shown. If only one move is possible, it is made for you.",
      "You put each coin that you sell on top of the pile, at the bottom or in the middle. The others see where, but not its kind, so you can plant a Stop Loss on top for the next buyer.",
      "If you have no coin and cannot afford one, you are broke: you skip the trade and get a free coin.",
      "Last, draw a card, or two if you hold one card or none. A price or an event takes effect at once, and any other card goes to your hand. If you draw two that would take effect, you pick one and discard the other.",
    ],
    "Cards in hand": [
      ...glossary(false),
      "A player who cannot buy for a Shill sells instead. Cancel Order and Fake News are played out of turn, and you are asked whenever you could use one. A Cancel Order can cancel either of them too.",
    ],
    Events: glossary(true),
  };
}

/** @type {Lessons} */
export const tossLessons = () => ({
  "The aim": ["Take turns to throw paper, bottles and cans into the other player's bin. Each piece is thrown once, and scores 1 if it goes in. When all are thrown, the higher score wins."],
  "A throw": [
    "The thrower picks a piece in the open, and a lane in secret. The other player guards one lane, and will probably bat away a piece that comes along it.",
    "A piece that is not batted away goes in with the chance shown on its lane. The best lane is also the likeliest to be guarded, so do not be predictable.",
  ],
});

const betting = "If there is no bet to answer, check (pay nothing) or bet. Against a bet, call (match it) or fold (give up the pot).";

/** @type {Lessons} */
export const kuhnLessons = () => ({
  "The aim": ["Win the other player's chips. The pack has three cards: a Jack, a Queen and a King, which is the highest. Each player puts 1 chip in the pot and gets one card, unseen by the other."],
  Betting: [`${betting} A bet is 1 chip, and cannot be raised.`, "After two checks or a call, the cards are shown and the higher one takes the pot. You may bet on a low card, as a bluff."],
});

/** @type {Lessons} */
export const leducLessons = () => ({
  "The aim": ["Win the other player's chips. The pack has two Jacks, two Queens and two Kings, which are the highest. Each player puts 1 chip in the pot and gets one card, unseen by the other."],
  Betting: [
    `${betting} A bet can also be raised, once a round. Two checks or a call end the round.`,
    "In the first round a bet or a raise is 2 chips. Then a shared card, the board, is turned up. In the second round a bet or a raise is 4.",
    "Then the cards are shown. One that pairs the board takes the pot, or else the higher one does. Equal ranks split it.",
  ],
});
