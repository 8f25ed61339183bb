/** @import {HouseRules} from "../../common/api/types.js" */
/** @import {Attributes} from "../../common/browser/dom.js" */
import { h } from "../../common/browser/dom.js";
import { isInGrid } from "../state/scene.js";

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
