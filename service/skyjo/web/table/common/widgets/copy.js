// The button that copies a link or a command.
import { button, h, write } from "../browser/dom.js";
import { words } from "../languages/words.js";
import { icon } from "./icons.js";

/**
 * Makes a button that copies an element's text, and says whether that worked.
 * @param {HTMLElement} source
 * @param {string} what Tells this button from its neighbours, for a screen reader.
 */
export function copyButton(source, what) {
  const label = h("span", { "aria-live": "polite" }, words.copy);
  async function copy() {
    try {
      await navigator.clipboard.writeText(source instanceof HTMLInputElement ? source.value : source.textContent);
      write(label, words.copied);
    } catch {
      // A page served over plain HTTP has no clipboard API, so the text is selected and copied the old way.
      if (source instanceof HTMLInputElement) source.select();
      else getSelection()?.selectAllChildren(source);
      write(label, document.execCommand("copy") ? words.copied : words.copyByHand);
    }
    setTimeout(() => write(label, words.copy), 2000);
  }
  return button({ class: "button small" }, copy, icon("copy"), label, h("span", { class: "unseen" }, ` ${what}`));
}
