// The bar at the top of every screen, and its buttons.
/** @import {IconName} from "./icons.js" */
/** @import {Screen} from "./screen.js" */
import { button, h } from "../browser/dom.js";
import { otherLanguage, words } from "../languages/words.js";
import { icon } from "./icons.js";
import { lettering } from "./lettering.js";

/**
 * A button of the header. A narrow screen shows only its icon.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function tool(name, label, action) {
  return button({ class: "tool", title: label }, action, icon(name), h("span", {}, label));
}

/**
 * Makes the header: the link to the lobby, the screen's caption and tools, and the buttons for the request panel and
 * the language.
 * @param {Screen} screen
 * @param {HTMLElement} panelOpener
 * @param {() => void} onLanguage
 */
export function pageHeader({ caption, tools }, panelOpener, onLanguage) {
  const { code, language } = otherLanguage();
  const short = code.toUpperCase();
  return h(
    "header",
    {},
    h(
      "a",
      { class: "home", href: "#", "aria-label": words.home },
      h("img", { src: "./table/art/icon.svg", alt: "" }),
      lettering("SKYJO"),
    ),
    caption,
    tools,
    panelOpener,
    button({ class: "tool language", lang: code, "aria-label": `${short}: ${language}` }, onLanguage, short),
  );
}
