// One playing card as an element, with its number and its landscape.
/** @import {Slot} from "../api/types.js" */
import { fill, h, set } from "../browser/dom.js";
import { lettering } from "./lettering.js";

/** A value, a card seen from the back, or no card. @typedef {number | "back" | "none"} Face */

/**
 * What a slot of a grid shows.
 * @param {Slot} slot @returns {Face}
 */
export function faceOf(slot) {
  return slot.value ?? (slot.state === "SLOT_STATE_CLEARED" ? "none" : "back");
}

/** @param {number} value */
function landscapeOf(value) {
  if (value < 0) return "night";
  if (value === 0) return "clouds";
  if (value <= 4) return "hills";
  return value <= 8 ? "dunes" : "volcano";
}

/**
 * Makes a card that shows a face.
 * @param {Face} face
 */
export function card(face) {
  return showFace(h("span", { class: "card" }), face);
}

/**
 * Makes an existing card show a face.
 * @param {HTMLElement} element
 * @param {Face} face
 */
export function showFace(element, face) {
  if (element.dataset.face === String(face)) return element;
  const isUp = typeof face === "number";
  set(element, { "data-face": face, "data-art": isUp && landscapeOf(face) });
  return fill(element, isUp && lettering(String(face)));
}

/** The game's name as a hand of cards. */
export function titleCards() {
  const values = [-1, 0, 1, 5, 9];
  return [..."SKYJO"].map((letter, index) =>
    h("span", { class: "card", "data-art": landscapeOf(values[index]) }, lettering(letter)),
  );
}
