// The journal, which lists the latest events in words.
/** @import {GameEvent, Player} from "../../common/api/types.js" */
import { h, writeSentence } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { describeEvent } from "../state/narration.js";
import { seatOf } from "../state/scene.js";
import { fitting } from "./fit.js";

const LINES_KEPT = 8;

/**
 * Makes the journal. Its `add` tells events, and its `say` any other line.
 * @param {Player[]} players
 */
export function journalView(players) {
  const element = h("div", { class: "journal", role: "log", "aria-label": words.journal });
  const fit = fitting(element, () => element.lastElementChild);

  /**
   * @param {string} text
   * @param {number} [seat]
   */
  function say(text, seat) {
    element.append(writeSentence(h("p", { "data-seat": seat }), text));
    if (element.children.length > LINES_KEPT) element.firstElementChild?.remove();
  }

  /** @param {GameEvent[]} events */
  function add(...events) {
    for (const event of events) {
      const text = describeEvent({ players }, event);
      const seat = seatOf(players, event.playerId);
      if (text) say(text, seat);
    }
    fit();
  }
  return { element, say, add };
}
