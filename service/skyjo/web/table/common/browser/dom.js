// Building elements. Text only ever becomes text nodes, so nothing that a player types can turn into markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * `false` and `undefined` remove an attribute.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * Leaves equal text alone, or a screen reader would say it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Like `write`, but each name that `nameOf` has marked can be cut short, so that it never crowds out the rest.
 * @template {Element} E
 * @param {E} element
 * @param {string} text
 */
export function writeSentence(element, text) {
  if (element.textContent === text) return element;
  const parts = text.split(/(\u2068[^\u2069]*\u2069)/);
  return fill(element, ...parts.map((part, index) => (index % 2 ? h("bdi", { class: "mention" }, part) : part)));
}

/**
 * @param {Attributes} attributes
 * @param {() => unknown} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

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
