// The game in words, for the journal, the prompt, the dialogs and screen readers.
/** @import {GameEvent, GameView, HouseRules, Outcome, RoundResult, Slot} from "../../common/api/types.js" */
/** @import {Face} from "../../common/widgets/card.js" */
/** @import {Scene} from "./scene.js" */
import { formatNumber, listOf, nameOf, words } from "../../common/languages/words.js";
import { penaltyKind, penaltyPaid } from "../../common/rules/house-rules.js";
import { faceOf } from "../../common/widgets/card.js";
import { placeOf, positionsIn } from "./scene.js";

/** @typedef {Pick<Scene, "players">} Table */

/**
 * A card's face in words: its value, or that it is face down or gone.
 * @param {Face} face
 */
export function describeFace(face) {
  if (typeof face === "number") return formatNumber(face);
  return face === "back" ? words.faceDown : words.noCard;
}

/**
 * A position in words, as its row and column.
 * @param {number} position
 */
export function describePlace(position) {
  const { row, column } = placeOf(position);
  return words.place(row + 1, column + 1);
}

/**
 * A grid in words, for a screen reader. It goes by column, since the standard game clears columns.
 * @param {Slot[]} grid
 * @param {HouseRules} rules
 */
export function describeGrid(grid, { rows, columns }) {
  return Array.from({ length: columns }, (_, column) => {
    const positions = positionsIn({ column }).slice(0, rows);
    return words.column(column + 1, positions.map((position) => describeFace(faceOf(grid[position]))).join(", "));
  }).join(" ");
}

/**
 * An event as a sentence. It is empty for an event that needs no words, or that this page does not know.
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
 * Says who won. A viewer who won alone is addressed as "you".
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
  const rules = table.rules;
  const kind = penaltyKind(rules);
  const [paid, score] = [penaltyPaid(closer, rules), formatNumber(closer.score)];
  if (paid) {
    const price = kind === "doubling" ? words.doubled(sum, score) : words.scored(paid, score);
    return words.beaten(name, sum, rivalName, theirs, price);
  }
  if (rival.cardSum <= closer.cardSum) return words.spared(name, sum, rivalName, theirs, words.sparedBecause[kind]);
  return words.unbeaten(name, sum, kind === "doubling" ? words.notDoubled : words.notPenalised);
}
