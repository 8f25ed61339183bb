// The language in use.
import { en } from "./en.js";
import { fr } from "./fr.js";
import { load, store } from "./storage.js";

const chosen = load("localStorage", "language");
const preferred = [chosen, ...navigator.languages.map((tag) => tag.slice(0, 2))];

export let words = preferred.find((code) => code === "en" || code === "fr") === "fr" ? fr : en;

export function otherLanguage() {
  return words === en ? fr : en;
}

export function switchLanguage() {
  words = otherLanguage();
  store("localStorage", "language", words.code);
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
  return `\u2068${table.players.find((player) => player.playerId === playerId)?.displayName ?? playerId}\u2069`;
}
