// The language in use, and how numbers, lists and names are written in it.
import { load, store } from "../browser/storage.js";
import { en } from "./en.js";
import { fr } from "./fr.js";

const preferred = [load("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
const switches = new EventTarget();

/** The texts of the language in use. Read them anew each time, since `switchLanguage` replaces the object. */
export let words = preferred.find((code) => code === "en" || code === "fr") === "fr" ? fr : en;

/** The texts of the language that is not in use. */
export function otherLanguage() {
  return words === en ? fr : en;
}

/** Changes to the other language, and remembers the choice. */
export function switchLanguage() {
  words = otherLanguage();
  store("language", words.code);
  switches.dispatchEvent(new Event("switch"));
}

/**
 * Builds a part of the page now, and again after each change of language. Only that part is replaced, so work under
 * way, such as a move being sent, goes on.
 * @param {AbortSignal} signal
 * @param {() => void} build
 */
export function inEachLanguage(signal, build) {
  switches.addEventListener("switch", build, { signal });
  build();
}

/**
 * A card's value or a score as text, with a real minus sign.
 * @param {number} value
 */
export function formatNumber(value) {
  return String(value).replace("-", "−");
}

/**
 * Joins items as the language does, such as "Ana, Ben, and Cy".
 * @param {string[]} items
 */
export function listOf(items) {
  return new Intl.ListFormat(words.code).format(items);
}

/**
 * A player's name for use in a sentence. It stands between Unicode's isolation marks, so that a name written from right
 * to left leaves the words around it in order.
 * @param {{players: {playerId: string, displayName: string}[]}} table
 * @param {string} playerId
 */
export function nameOf(table, playerId) {
  const name = table.players.find((player) => player.playerId === playerId)?.displayName ?? playerId;
  return `\u2068${name.replace(/[\u2066-\u2069]/g, "")}\u2069`;
}
