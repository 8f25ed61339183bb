// The language in use.
import { load, store } from "../browser/storage.js";
import { en } from "./en.js";
import { fr } from "./fr.js";

const preferred = [load("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
const switches = new EventTarget();

export let words = preferred.find((code) => code === "en" || code === "fr") === "fr" ? fr : en;

export function otherLanguage() {
  return words === en ? fr : en;
}

export function switchLanguage() {
  words = otherLanguage();
  store("language", words.code);
  switches.dispatchEvent(new Event("switch"));
}

/**
 * Draws now, and again after each change of language. What is not drawn, such as a move on its way, goes on.
 * @param {AbortSignal} signal
 * @param {() => void} draw
 */
export function inEachLanguage(signal, draw) {
  switches.addEventListener("switch", draw, { signal });
  draw();
}

/** With a real minus sign. @param {number} value */
export function formatNumber(value) {
  return String(value).replace("-", "−");
}

/** @param {string[]} items */
export function listOf(items) {
  return new Intl.ListFormat(words.code).format(items);
}

/**
 * For use in a sentence: isolated, so that a name written from right to left leaves the words around it in order.
 * @param {{players: {playerId: string, displayName: string}[]}} table
 * @param {string} playerId
 */
export function nameOf(table, playerId) {
  const name = table.players.find((player) => player.playerId === playerId)?.displayName ?? playerId;
  return `\u2068${name.replace(/[\u2066-\u2069]/g, "")}\u2069`;
}
