// Elements are built from nodes and text, never from markup, so whatever the server sends stays text.

/** @typedef {Node | string | false | null | undefined} Child */

const ONE_LINE_BELOW = 52; // characters

/**
 * `el("a.brand", { href }, "text")`. Children that are false, null or undefined are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Child | Child[])[]} children
 */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  Object.assign(element, properties);
  element.classList.add(...classes);
  element.append(...children.flat().flatMap((child) => child || []));
  return element;
}

/**
 * An element that index.html is known to have.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}#${string}`} selector
 */
export function pageElement(selector) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (document.querySelector(selector));
}

/** As much Markdown as the protos' comments use: paragraphs, lists and `code`. */
export function prose(text = "") {
  return text
    .split(/\n\n|\n(?= *- )/)
    .filter(Boolean)
    .map((block) => {
      const item = /^ *- /.exec(block);
      const parts = block.slice(item?.[0].length).split("`");
      return el(
        item ? "p.item" : "p",
        {},
        parts.map((part, i) => (i % 2 ? el("code", {}, part) : part)),
      );
    });
}

/**
 * Indented JSON in colours. What is short and flat, such as a slot, stays on one line.
 * @param {unknown} value
 */
export function showJson(value) {
  const parts = indented(value, "").split(/("(?:[^"\\]|\\.)*":?)/);
  const coloured = parts.map((part, i) => (i % 2 ? el(part.endsWith(":") ? "span.key" : "span.text", {}, part) : part));
  return el("pre", {}, coloured);
}

/**
 * @param {unknown} value
 * @returns {string}
 */
export function indented(value, margin = "") {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(
    ([key, item]) => (isList ? "" : `${JSON.stringify(key)}: `) + indented(item, `${margin}  `),
  );
  const [open, close] = isList ? "[]" : "{}";
  const line = items.join(", ");
  if (line.length < ONE_LINE_BELOW && !line.includes("\n")) return open + line + close;
  return `${open}\n${items.map((item) => `${margin}  ${item}`).join(",\n")}\n${margin}${close}`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** A path of the server as a URL, with the prefix that a proxy may have given it. @param {string} path */
export function serverUrl(path) {
  return new URL("..", import.meta.url).href + path.slice(1);
}
