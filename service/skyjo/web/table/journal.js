// The latest moves, in words.
/** @import {GameEvent, Player} from "./types.js" */
import { h } from "./dom.js";
import { describeEvent } from "./narration.js";
import { words } from "./words.js";

const LINES_KEPT = 8;

/** @param {Player[]} players */
export function journalView(players) {
  const element = h("div", { class: "journal", role: "log", "aria-label": words.journal });

  /** @param {GameEvent} event */
  function add(event) {
    const text = describeEvent({ players }, event);
    if (!text) return;
    element.append(h("p", { "data-seat": players.findIndex(({ playerId }) => playerId === event.playerId) }, text));
    if (element.children.length > LINES_KEPT) element.firstElementChild?.remove();
  }
  return { element, add };
}
