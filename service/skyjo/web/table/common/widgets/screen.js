// What main.js hands to a screen. This file holds only a type, so no browser loads it.

/**
 * The parts of the page that a screen fills in. They stay the same when the language changes.
 * @typedef {object} Screen
 * @property {HTMLElement} main Everything below the header.
 * @property {HTMLElement} caption The text in the header.
 * @property {HTMLElement} tools The screen's own buttons in the header.
 * @property {AbortSignal} signal Aborted when the screen is left, which ends all that the screen started.
 */

export {};
