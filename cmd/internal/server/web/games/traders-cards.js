// The cards of Trash Traders.

/** @import { Face } from "../cards.js" */

export const prices = [2, 4, 6, 8];
const [action, reactive, marketEvent, priceTag] = ["#2563a8", "#b02a37", "#6d42a8", "#1d7a46"];

/** @type {Record<string, Face>} */
export const faces = {
  hodl: { title: "Hodl", icon: "gem", colour: action, text: "Skip your trade this turn" },
  fud: { title: "FUD", icon: "storm", colour: action, text: "Any player must sell a coin" },
  shill: { title: "Shill", icon: "megaphone", colour: action, text: "Any player must buy a coin" },
  chart_analysis: { title: "Chart Analysis", icon: "lens", colour: action, text: "See the top three cards" },
  server_down: { title: "Server Down", icon: "server", colour: action, text: "The next player only draws" },
  price_rigging: { title: "Price Rigging", icon: "sliders", colour: action, text: "Set the price to $2 or $8" },
  swap: { title: "Swap", icon: "swap", colour: action, text: "Swap cash with another player" },
  high_gas_fees: { title: "High Gas Fees", icon: "pump", colour: action, text: "Pay another player $2" },
  rewind: { title: "Rewind", icon: "rewind", colour: action, text: "Bring back an earlier price" },
  meme: { title: "Meme", icon: "smile", colour: "#a86a00", text: "A pair gives anyone a coin" },
  fake_news: { title: "Fake News", icon: "news", colour: reactive, text: "Cancel a new price or event" },
  cancel_order: { title: "Cancel Order", icon: "ban", colour: reactive, text: "Cancel a card or a trade" },
  scam_rumours: { title: "Scam Rumours", icon: "rumour", colour: marketEvent, text: "Every holder sells a coin" },
  airdrop: { title: "Airdrop", icon: "parachute", colour: marketEvent, text: "A coin for all who have none" },
  tax_raid: { title: "Tax Raid", icon: "bank", colour: marketEvent, text: "The richest pay $2" },
  rug_pull: { title: "Rug Pull", icon: "crash", colour: "#1d1d22", text: "The least cash wins" },
  ...Object.fromEntries(prices.map((price) => [`price_${price}`, { title: `Price $${price}`, icon: "tag", colour: priceTag, text: `Coins now cost $${price}` }])),
};

/** Whether a card takes effect when it is drawn, and so is never in a hand. @param {string} name */
export const isDrawn = (name) => [marketEvent, priceTag].includes(faces[name].colour);
