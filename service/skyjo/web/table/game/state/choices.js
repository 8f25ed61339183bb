// What the viewer can click. It is read from the server's legal moves alone, so the page needs no rule of its own.
/** @import {Move} from "../../common/api/types.js" */

/** A pile, or a position in the viewer's grid. @typedef {"draw" | "discard" | number} Target */
/**
 * @typedef {object} Choices
 * @property {Move} [draw]
 * @property {boolean} canUseDiscard
 * @property {boolean} viaDiscard The discard pile was clicked, which is the first half of two kinds of move.
 * @property {Map<number, Move>} slots The move that a click on each position makes.
 */

/**
 * The position in the grid that a move concerns, or undefined for a draw.
 * @param {Move} move
 */
export function positionOf(move) {
  return move.reveal ?? move.keepDrawn ?? move.takeDiscard ?? move.discardDrawn;
}

/** @param {Move} move */
function usesDiscard(move) {
  return (move.takeDiscard ?? move.discardDrawn) !== undefined;
}

/**
 * Whether two moves are equal.
 * @type {(one: Move, other: Move) => boolean}
 */
export function isSameMove(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * What the viewer has to click next to make a move.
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
 * Sorts the legal moves by what is clicked to make them.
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
