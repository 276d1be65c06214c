// The control for a rule, made from the option that its game declares.

import { capital, h } from "./dom.js";
import { helpOf, ruleLabel } from "./wording.js";

/** @import { Game, Option } from "./api.js" */

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
export function field(label, control, help) {
  return h("label", "field", h("span", "", label), control, help && h("small", "", help));
}

/** @param {string} name @param {[value: string, text: string][]} choices @param {string} [chosen] */
export function select(name, choices, chosen) {
  return h("select", { name }, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

/** @param {Option} option */
function controlOf({ name: rule, choices, values }) {
  const name = `rule:${rule}`;
  if (String(choices) === "true,false") return h("input", { name, type: "checkbox" });
  if (choices) return select(name, choices.map((choice) => [choice, capital(choice)]));
  return h("input", { name, autocomplete: "off", inputmode: /^[\d.]+ to [\d.]+$/.test(values) && "decimal" });
}

/**
 * @param {Option} option
 * @param {Game} game
 * @param {(value: string) => void} choose is given "" when the player clears the field
 */
export function optionField(option, game, choose) {
  const control = controlOf(option);
  const box = control instanceof HTMLInputElement && control.type === "checkbox" && control;
  const range = option.choices ? "" : ` It takes ${option.values}.`;
  const element = field(ruleLabel(option.name, game), control, helpOf(option, game) + range);
  const read = () => (box ? String(box.checked) : control.value.trim());
  let shown = "";
  control.oninput = control.onchange = () => read() !== shown && choose((shown = read()));
  return {
    element,
    /** Shows the value in force, but leaves a player's typing alone. @param {string} value @param {boolean} isChosen */
    show(value, isChosen) {
      element.classList.toggle("chosen", isChosen);
      if (control instanceof HTMLInputElement) control.placeholder = value;
      if (box) box.checked = value === "true";
      else if (option.choices || control !== document.activeElement) control.value = value;
      shown = read();
    },
  };
}
