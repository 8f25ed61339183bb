/** @import {HouseRules} from "./types.js" */
/** @import {Attributes} from "./dom.js" */
import { h } from "./dom.js";
import { isInGrid } from "./scene.js";

/**
 * Shows only the slots that the game's grid has.
 * @param {HouseRules} rules
 * @param {HTMLElement[]} slots All twelve, by position.
 * @param {Attributes} attributes
 */
export function gridView(rules, slots, attributes) {
  slots.forEach((slot, position) => (slot.hidden = !isInGrid(rules, position)));
  const grid = h("div", { class: "grid", ...attributes }, ...slots);
  grid.style.setProperty("--columns", String(rules.columns));
  return grid;
}
