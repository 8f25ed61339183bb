// What can be clicked, read from the server's legal moves alone.
/** @import {Move} from "../../common/api/types.js" */

/** A pile, or a position in the viewer's grid. @typedef {"draw" | "discard" | number} Target */
/**
 * @typedef {object} Choices
 * @property {Move} [draw]
 * @property {boolean} canUseDiscard
 * @property {boolean} viaDiscard The discard pile was clicked, which is the first half of two kinds of move.
 * @property {Map<number, Move>} slots The move that a click on each position makes.
 */

/** @param {Move} move */
export function positionOf(move) {
  return move.reveal ?? move.keepDrawn ?? move.takeDiscard ?? move.discardDrawn;
}

/** @param {Move} move */
function usesDiscard(move) {
  return (move.takeDiscard ?? move.discardDrawn) !== undefined;
}

/** @type {(one: Move, other: Move) => boolean} */
export function isSameMove(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * The one click that brings a move nearer.
 * @param {Move} move
 * @param {boolean} viaDiscard
 * @returns {Target}
 */
export function nextClick(move, viaDiscard) {
  const position = positionOf(move);
  if (position === undefined) return "draw";
  return usesDiscard(move) === viaDiscard ? position : "discard";
}

/**
 * @param {Move[]} legalMoves
 * @param {boolean} viaDiscard
 * @returns {Choices}
 */
export function choicesOf(legalMoves, viaDiscard) {
  const slots = new Map();
  for (const move of legalMoves) {
    if (positionOf(move) !== undefined && usesDiscard(move) === viaDiscard) slots.set(positionOf(move), move);
  }
  return { draw: legalMoves.find((move) => move.draw), canUseDiscard: legalMoves.some(usesDiscard), viaDiscard, slots };
}
