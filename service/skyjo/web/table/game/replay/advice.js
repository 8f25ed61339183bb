// What the expert would have played in the viewer's place, in a game that is over.
/** @import {GameEvent, Move} from "../../common/api/types.js" */
/** @import {Game} from "../state/game.js" */
import { words } from "../../common/languages/words.js";
import { isSameMove, positionOf } from "../state/choices.js";
import { decisionsOf } from "../state/history.js";
import { describePlace } from "../state/narration.js";

/** @typedef {{move: Move, differs: boolean}} Advice */

/**
 * Makes the source of advice on the viewer's moves. Each piece makes the server play the game again, so it is asked for
 * only when it is needed, and once.
 * @param {Game} game
 * @param {GameEvent[]} events
 * @param {AbortSignal} signal
 */
export function adviser(game, events, signal) {
  const decisions = decisionsOf(events, game.view.viewerId);
  /** @type {Map<number, Promise<Advice>>} */
  const asked = new Map();

  /**
   * @param {number} version
   * @param {Move} played
   */
  async function ask(version, played) {
    try {
      const { move } = await game.call("SuggestMove", { atVersion: version - 1 }, { signal });
      return { move, differs: !isSameMove(move, played) };
    } catch (error) {
      asked.delete(version);
      throw error;
    }
  }

  /**
   * The advice on the move that made a version, or undefined if the viewer did not choose that move.
   * @param {number} version
   * @returns {Promise<Advice | undefined>}
   */
  async function adviceOn(version) {
    const played = decisions.get(version);
    // In the opening all hidden cards are alike, so the expert's pick is no better than the viewer's.
    if (!played || played.reveal !== undefined) return played && { move: played, differs: false };
    if (!asked.has(version)) asked.set(version, ask(version, played));
    return asked.get(version);
  }
  return { adviceOn, hasAdvice: decisions.size > 0 };
}

/**
 * Says what the expert would have played.
 * @param {Advice} advice
 */
export function describeAdvice({ move, differs }) {
  if (!differs) return move.reveal === undefined ? words.expertAgrees : words.expertIndifferent;
  const position = positionOf(move);
  if (position === undefined) return words.expertDraws;
  const place = describePlace(position);
  if (move.takeDiscard !== undefined) return words.expertTakes(place);
  return move.keepDrawn === undefined ? words.expertDiscards(place) : words.expertKeeps(place);
}
