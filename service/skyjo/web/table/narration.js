// The game in words: for the prompt, the list of moves and screen readers.
/** @import {GameEvent, GameView, Move, Outcome, RoundResult, Slot} from "./types.js" */
/** @import {Face} from "./card.js" */
/** @import {Choices} from "./choices.js" */
/** @import {Scene} from "./scene.js" */
import { faceOf } from "./card.js";
import { positionOf } from "./choices.js";
import { houseRulesOf, penaltyKind, penaltyPaid } from "./house-rules.js";
import { COLUMNS, placeOf, positionsIn } from "./scene.js";
import { formatNumber, listOf, nameOf, words } from "./words.js";

/** @typedef {Pick<Scene, "players">} Table */
/** @typedef {{title: string, detail: string, mood?: "act" | "last"}} Prompt */

/** @param {Face} face */
export function describeFace(face) {
  if (typeof face === "number") return formatNumber(face);
  return face === "back" ? words.faceDown : words.noCard;
}

/** @param {number} position */
export function describePlace(position) {
  const { row, column } = placeOf(position);
  return words.place(row + 1, column + 1);
}

/** By column, since columns are what clears in the standard game. @param {Slot[]} grid */
export function describeGrid(grid) {
  return Array.from({ length: COLUMNS }, (_, column) => {
    const faces = positionsIn({ column }).map((position) => describeFace(faceOf(grid[position])));
    return words.column(column + 1, faces.join(", "));
  }).join(" ");
}

/** @param {Move} move */
export function describeHint(move) {
  const position = positionOf(move);
  if (position === undefined) return words.hintDraw;
  const place = describePlace(position);
  if (move.reveal !== undefined) return words.hintReveal(place);
  if (move.takeDiscard !== undefined) return words.hintTake(place);
  return move.keepDrawn !== undefined ? words.hintKeep(place) : words.hintDiscard(place);
}

/**
 * Empty for an event that needs no words, or that this page does not know.
 * @param {Table} table
 * @param {GameEvent} event
 */
export function describeEvent(table, event) {
  const name = nameOf(table, event.playerId);
  const { cardDrawn, cardSwapped } = event;
  if (event.roundDealt) return words.dealt(event.roundDealt.round);
  if (event.cardRevealed) return words.revealed(name, formatNumber(event.cardRevealed.value));
  if (cardDrawn)
    return cardDrawn.value === undefined ? words.drew(name) : words.drewCard(name, formatNumber(cardDrawn.value));
  if (cardSwapped) {
    const sentence = cardSwapped.fromDiscard ? words.took : words.kept;
    return sentence(name, formatNumber(cardSwapped.value), formatNumber(cardSwapped.replacedValue));
  }
  if (event.cardDiscarded) return words.discarded(name, formatNumber(event.cardDiscarded.value));
  if (event.columnCleared) return words.columnCleared(name, formatNumber(event.columnCleared.value));
  if (event.rowCleared) return words.rowCleared(name, formatNumber(event.rowCleared.value));
  if (event.pileReshuffled) return words.reshuffled;
  if (event.roundClosed) return words.closed(name);
  if (event.roundScored) return words.counted(event.roundScored.round);
  if (event.turnTimedOut) return words.timedOut(name);
  if (event.playerLeft) return (words.leavings[event.playerLeft.reason] ?? words.playerLeft)(name);
  if (event.playerAway) return words.playerAway(name);
  if (event.playerReturned) return words.playerReturned(name);
  if (event.gamePaused) return words.gamePaused;
  if (event.gameResumed) return words.gameResumed;
  return event.gameEnded ? describeOutcome(table, event.gameEnded.outcome, "") : "";
}

/**
 * @param {Table} table
 * @param {Outcome} outcome
 * @param {string} viewerId
 */
export function describeOutcome(table, { winnerIds }, viewerId) {
  const names = winnerIds.map((id) => nameOf(table, id));
  if (names.length > 1) return words.shareWin(listOf(names));
  if (names.length === 0) return words.noWinner;
  return winnerIds[0] === viewerId ? words.youWin : words.wins(names[0]);
}

/**
 * Why the closer did, or did not, pay a penalty.
 * @param {Pick<GameView, "players" | "rules">} table
 * @param {RoundResult} result
 */
export function describeClosing(table, { closerId, scores }) {
  const closer = scores.find((score) => score.playerId === closerId);
  if (!closer) return "";
  const [rival] = scores.filter((score) => score !== closer).sort((a, b) => a.cardSum - b.cardSum);
  const [name, sum] = [nameOf(table, closerId), formatNumber(closer.cardSum)];
  const [rivalName, theirs] = [nameOf(table, rival.playerId), formatNumber(rival.cardSum)];
  const rules = houseRulesOf(table.rules);
  const kind = penaltyKind(rules);
  const [paid, score] = [penaltyPaid(closer, rules), formatNumber(closer.score)];
  if (paid) {
    const price = kind === "doubling" ? words.doubled(sum, score) : words.scored(paid, score);
    return words.beaten(name, sum, rivalName, theirs, price);
  }
  if (rival.cardSum <= closer.cardSum) return words.spared(name, sum, rivalName, theirs, words.sparedBecause[kind]);
  return words.unbeaten(name, sum, kind === "doubling" ? words.notDoubled : words.notPenalised);
}

/**
 * @param {Scene} scene
 * @param {Choices} choices
 * @param {string} viewerId
 * @returns {Prompt}
 */
export function promptFor(scene, choices, viewerId) {
  const { outcome, closerId, currentPlayerId } = scene;
  const viewer = scene.players.find((player) => player.playerId === viewerId);
  if (outcome)
    return { title: describeOutcome(scene, outcome, viewerId), detail: words.endReasons[outcome.reason] ?? "" };
  const standsStill = scene.players.some(({ away }) => away) && scene.players.every(({ bot }) => bot);
  if (scene.isPaused) return { title: words.paused, detail: viewer?.away ? words.youAreAway : "" };
  if (viewer?.away) return { title: words.youAreAway, detail: standsStill ? words.standsStill : words.awayHelp };
  if (standsStill) return { title: words.everyoneAway, detail: words.standsStill };
  if (scene.isOpening) {
    const { openingCards } = scene.rules;
    if (choices.slots.size) return { title: words.opening(openingCards), detail: words.openingHelp, mood: "act" };
    return { title: words.othersOpening, detail: words.othersOpeningHelp(openingCards) };
  }
  if (!currentPlayerId) return { title: words.counting, detail: "" };
  if (currentPlayerId === viewerId && !viewer?.forfeited) {
    const detail = instruction(scene, choices);
    const isLast = closerId && closerId !== viewerId;
    return isLast
      ? { title: words.yourLastTurn, detail, mood: "last" }
      : { title: words.yourTurn, detail, mood: "act" };
  }
  const name = nameOf(scene, currentPlayerId);
  if (closerId) return { title: words.lastTurnOf(name), detail: words.closed(nameOf(scene, closerId)), mood: "last" };
  return { title: words.turnOf(name), detail: !viewer ? words.watching : viewer.forfeited ? words.youLeft : "" };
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
