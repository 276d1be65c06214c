// The control for who takes a seat: an agent, and for a policy how strong it is.

import { h, percent } from "./dom.js";
import { agentLabel, atStrength, levels, strengthOf } from "./names.js";
import { field, select } from "./options.js";

/** @import { Choice } from "./choice.js" */

export const strengthHelp = "Strength sets how often a trained player wins: at 0% as seldom as random play, " +
  "at 100% as often as it can, and at 50% halfway between.";

/** @param {number} strength */
function strengthText(strength) {
  const level = Object.keys(levels).find((name) => levels[name] === strength);
  return percent(strength) + (level ? ` (${level})` : "");
}

/**
 * @param {Choice} choice
 * @param {{label: string, name: string, agent: string}} seat
 * @param {() => void} changed
 */
export function seatField({ agents, game }, { label, name, agent }, changed) {
  const { full, strength } = strengthOf(agent, game.scalable);
  const menu = select(name, agents.map((offered) => [offered, agentLabel(offered, game.agents)]), full);
  const slider = h("input", { type: "range", min: 0, max: 100, step: 5, value: Math.round(100 * strength) });
  const figure = h("output", "");
  const dial = h("label", "strength", "Strength", slider, figure);
  const show = () => {
    dial.hidden = !game.scalable?.includes(menu.value);
    figure.textContent = slider.ariaValueText = strengthText(Number(slider.value) / 100);
  };
  slider.oninput = show;
  menu.onchange = slider.onchange = () => {
    show();
    changed();
  };
  show();
  return {
    name,
    element: h("div", "seating", field(label, menu), dial),
    read: () => (dial.hidden ? menu.value : atStrength(menu.value, Number(slider.value) / 100)),
  };
}
