// How a player is shown wherever players are listed: by a round picture, and by name.
import { h } from "../browser/dom.js";
import { icon } from "./icons.js";

/**
 * A round picture in the seat's colour, with the player's initial or a bot's face.
 * @param {{displayName: string, bot?: string}} player
 * @param {number} seat
 */
export function avatar({ displayName, bot }, seat) {
  const initial = displayName.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? String(seat + 1);
  return h("span", { class: "avatar", "data-seat": seat, "aria-hidden": true }, bot ? icon("bot") : initial);
}

/**
 * A player's name as an element, which is cut short where it has no room.
 * @param {{displayName: string}} player
 */
export function nameTag({ displayName }) {
  return h("bdi", { class: "name" }, displayName);
}
