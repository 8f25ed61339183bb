// The prompt's text in a live game: what the viewer should do, or is waiting for.
/** @import {Move, Player} from "../../common/api/types.js" */
/** @import {Prompt} from "../board/board.js" */
/** @import {Choices} from "../state/choices.js" */
/** @import {Scene} from "../state/scene.js" */
import { formatNumber, listOf, nameOf, words } from "../../common/languages/words.js";
import { nextClick, positionOf } from "../state/choices.js";
import { describeOutcome, describePlace } from "../state/narration.js";

/**
 * @typedef {object} Situation
 * @property {Scene} scene
 * @property {Choices} choices
 * @property {Player} [viewer]
 * @property {Move} [hint]
 * @property {boolean} hasTimedOut
 * @property {string[]} missingIds The people who are awaited and not connected.
 */

const NAMES_LISTED = 2;

/**
 * The prompt for a situation. A game that stands still says so, and a hint or a warning replaces the usual detail.
 * @param {Situation} situation
 * @returns {Prompt}
 */
export function promptFor(situation) {
  const { scene, choices, viewer, hint, hasTimedOut } = situation;
  const stop = standstill(situation);
  if (stop) return stop;
  const prompt = scene.isOpening ? opening(situation) : turn(situation);
  if (viewer?.forfeited) return { ...prompt, detail: words.youLeft[viewer.leaveReason ?? ""] ?? words.botPlaysOn };
  if (hint) return { ...prompt, detail: describeHint(hint, choices.viaDiscard) };
  if (hasTimedOut && !choices.viaDiscard) return { ...prompt, detail: timeoutWarning(scene), mood: "urgent" };
  return prompt;
}

/**
 * @param {Situation} situation
 * @returns {Prompt | undefined}
 */
function standstill({ scene, viewer, hasTimedOut }) {
  const { outcome, players } = scene;
  if (outcome) {
    const title = describeOutcome(scene, outcome, viewer?.playerId ?? "");
    return { title, detail: words.endReasons[outcome.reason] ?? "" };
  }
  if (scene.isPaused) return { title: words.paused, detail: viewer?.away ? words.youAreAway : "" };
  const isEveryoneAway = players.some(({ away }) => away) && players.every(({ bot }) => bot);
  if (viewer?.away) {
    const detail = isEveryoneAway ? words.standsStill : words.awayHelp;
    return { title: words.youAreAway, detail: hasTimedOut ? `${words.youTimedOut} ${detail}` : detail };
  }
  return isEveryoneAway ? { title: words.everyoneAway, detail: words.standsStill } : undefined;
}

/**
 * @param {Situation} situation
 * @returns {Prompt}
 */
function opening({ scene, choices, viewer, missingIds }) {
  const { openingCards } = scene.rules;
  if (viewer && choices.slots.size) {
    const shown = viewer.grid.filter((slot) => slot.value !== undefined).length;
    // The last card is shown face up a moment before the choices end.
    const title = shown ? words.openingMore(Math.max(1, openingCards - shown)) : words.opening(openingCards);
    return { title, detail: words.openingHelp, mood: "act" };
  }
  const others = scene.awaitedIds.filter((playerId) => playerId !== viewer?.playerId);
  return {
    title: others.length ? words.waitingFor(listNames(scene, others)) : words.othersOpening,
    detail: missingIds.length
      ? words.notConnected(listNames(scene, missingIds))
      : words.othersOpeningHelp(openingCards),
  };
}

/**
 * @param {Situation} situation
 * @returns {Prompt}
 */
function turn({ scene, choices, viewer, missingIds }) {
  const { closerId, currentPlayerId } = scene;
  if (!currentPlayerId) return { title: words.counting, detail: "" };
  if (currentPlayerId === viewer?.playerId && !viewer.forfeited) {
    const detail = instruction(scene, choices);
    const isLast = closerId && closerId !== viewer.playerId;
    return isLast
      ? { title: words.yourLastTurn, detail, mood: "urgent" }
      : { title: words.yourTurn, detail, mood: "act" };
  }
  const name = nameOf(scene, currentPlayerId);
  if (missingIds.includes(currentPlayerId)) return { title: words.waitingFor(name), detail: words.notConnected(name) };
  if (closerId) return { title: words.lastTurnOf(name), detail: words.closed(nameOf(scene, closerId)), mood: "urgent" };
  return { title: words.turnOf(name), detail: viewer ? "" : words.watching };
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 */
function instruction({ hand, discards }, { draw, slots, viaDiscard }) {
  if (!draw && !slots.size) return "";
  if (typeof hand === "number") return viaDiscard ? words.turnOneUp : words.holding(formatNumber(hand));
  const top = formatNumber(discards[discards.length - 1]);
  return viaDiscard ? words.placeDiscard(top) : words.choose(top);
}

/**
 * A hint in words. It names only the next click of the move.
 * @param {Move} move
 * @param {boolean} viaDiscard
 */
function describeHint(move, viaDiscard) {
  const position = positionOf(move);
  if (position === undefined) return words.hintDraw;
  if (nextClick(move, viaDiscard) === "discard") {
    if (viaDiscard) return words.hintTakeBack;
    return move.takeDiscard === undefined ? words.hintDiscard : words.hintTake;
  }
  const place = describePlace(position);
  return (move.reveal ?? move.discardDrawn) === undefined ? words.hintPlace(place) : words.hintReveal(place);
}

/** @param {Scene} scene */
function timeoutWarning({ rules: { maxTimeouts, onMaxTimeouts } }) {
  if (!maxTimeouts) return `${words.youTimedOut} ${words.movedForYou}`;
  const price = onMaxTimeouts === "ON_MAX_TIMEOUTS_AWAY" ? words.awayAfter : words.seatLostAfter;
  return `${words.youTimedOut} ${price(maxTimeouts)}`;
}

/**
 * @param {Scene} scene
 * @param {string[]} playerIds
 */
function listNames(scene, playerIds) {
  const names = playerIds.map((playerId) => nameOf(scene, playerId));
  return listOf(names.length > NAMES_LISTED ? [names[0], words.others(names.length - 1)] : names);
}
