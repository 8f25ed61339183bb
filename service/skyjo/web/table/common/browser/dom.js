// Building elements. Text only ever becomes text nodes, so nothing that a player types can turn into markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * Sets an element's attributes. `false` and `undefined` remove one.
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
 * Replaces an element's children. `false` and `undefined` are left out.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * Sets an element's text. Equal text is left alone, or a screen reader would say it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets an element's text like `write`, and wraps each name that `nameOf` has marked, so that a long name is cut short
 * and does not crowd out the rest.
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
 * Makes a button that runs an action, and submits no form.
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
 * Puts a label on a form's control.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * Makes a drop-down list.
 * @param {Record<string, string>} options Labels by value.
 * @param {string} [label]
 */
export function select(options, label) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { "aria-label": label }, ...items);
}

/**
 * Ties a control to a property of an object: the control starts with its value, and each input changes it.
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
