// A game's house rules, for drawing and for words. The server applies them.
/** @import {HouseRules, RoundScore, Rules} from "../api/types.js" */
import { formatNumber, words } from "../languages/words.js";

/** @type {HouseRules} */
export const STANDARD = {
  rows: 3,
  columns: 4,
  openingCards: 2,
  clearing: "CLEARING_COLUMNS",
  closerMultiplier: 2,
  closerPoints: 0,
};

/** What a beaten closer risks. @param {HouseRules} rules */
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

/** @param {Rules} rules */
export function describePenalty(rules) {
  const { closerMultiplier, closerPoints } = rules;
  if (penaltyKind(rules) === "none") return words.noPenalty;
  if (penaltyKind(rules) === "doubling") return words.doublings[rules.doubling];
  const multiplies = closerMultiplier > 1 && words.multiplies[rules.doubling](closerMultiplier);
  return [multiplies, closerPoints && words.addsPoints(closerPoints)].filter(Boolean).join(" ");
}
