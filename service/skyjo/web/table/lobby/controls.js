// Form controls that edit an object in place.
import { h } from "../common/browser/dom.js";

/**
 * @param {Record<string, string>} options Labels by value.
 * @param {string} [label]
 */
export function select(options, label) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label }, ...items);
}

/**
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @template {string} Name
 * @param {Control} control
 * @param {Record<Name, string | number>} owner
 * @param {Name} name
 */
export function bound(control, owner, name) {
  control.value = String(owner[name]);
  control.addEventListener("input", () => {
    owner[name] = control.type === "number" ? Number(control.value) : control.value;
  });
  return control;
}
