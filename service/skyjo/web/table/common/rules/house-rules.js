// The standard values of the house rules, and the closer's penalty in words. Only the server applies the rules.
/** @import {HouseRules, RoundScore, Rules} from "../api/types.js" */
import { formatNumber, words } from "../languages/words.js";

/**
 * The house rules of the standard game.
 * @type {HouseRules}
 */
export const STANDARD = {
  rows: 3,
  columns: 4,
  openingCards: 2,
  clearing: "CLEARING_COLUMNS",
  closerMultiplier: 2,
  closerPoints: 0,
};

/**
 * What a closer risks by not having the lowest sum: "none", the standard "doubling", or some "other" penalty.
 * @param {HouseRules} rules
 */
export function penaltyKind({ closerMultiplier, closerPoints }) {
  if (closerPoints) return "other";
  return closerMultiplier === 1 ? "none" : closerMultiplier === 2 ? "doubling" : "other";
}

/**
 * How the server got from a sum to its score, such as "14 × 3 + 10". Empty if there was no penalty.
 * @param {RoundScore} counted
 * @param {HouseRules} rules
 */
export function penaltyPaid({ cardSum, doubled, score }, { closerMultiplier }) {
  const points = score - cardSum * (doubled ? closerMultiplier : 1);
  const terms = [doubled && `× ${closerMultiplier}`, points && `+ ${points}`].filter(Boolean);
  return terms.length ? [formatNumber(cardSum), ...terms].join(" ") : "";
}

/**
 * Says what happens to the score of a closer who does not have the lowest sum.
 * @param {Rules} rules
 */
export function describePenalty(rules) {
  const { closerMultiplier, closerPoints } = rules;
  if (penaltyKind(rules) === "none") return words.noPenalty;
  if (penaltyKind(rules) === "doubling") return words.doublings[rules.doubling];
  const multiplies = closerMultiplier > 1 && words.multiplies[rules.doubling](closerMultiplier);
  return [multiplies, closerPoints && words.addsPoints(closerPoints)].filter(Boolean).join(" ");
}
