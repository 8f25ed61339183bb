// The dialog that explains how to play.
/** @import {HouseRules, Rules} from "../api/types.js" */
/** @import {Face} from "../widgets/card.js" */
import { h } from "../browser/dom.js";
import { words } from "../languages/words.js";
import { card } from "../widgets/card.js";
import { openDialog } from "../widgets/dialog.js";
import { describePenalty, penaltyKind } from "./house-rules.js";

/**
 * Opens the explanation of the game, as it is played under these rules.
 * @param {Rules} rules
 */
export function openHelp(rules) {
  /** @type {[Face[], string][]} */
  const steps = [
    [[-2, "back", 0], words.helpGoal(rules.rows * rules.columns, rules.openingCards)],
    [["back", 3], words.helpTurn],
    [rules.rows === 2 ? [7, 7] : [7, 7, 7], describeClearing(rules)],
    [[4, 0, "back"], `${words.helpClosing} ${words.helpLastTurns[rules.lastTurns] ?? ""}`],
    [[1, 5, 12], `${words.helpCount} ${words.helpRisks[penaltyKind(rules)]}`],
    [[-1, -2], describeEndRule(rules)],
  ];
  const items = steps.map(([faces, text]) =>
    h("li", {}, h("span", { class: "example" }, ...faces.map(card)), h("p", {}, text)),
  );
  const options = [
    [words.starter, words.starters[rules.starter]],
    [words.doubling, describePenalty(rules)],
  ];
  openDialog({
    kind: "help",
    title: words.helpTitle,
    body: [
      h("ol", {}, ...items),
      h("dl", {}, ...options.flatMap(([name, choice]) => [h("dt", {}, name), h("dd", {}, choice)])),
      h("p", {}, words.helpPlate),
      h("p", {}, words.helpKeys),
      h("p", {}, words.credit),
    ],
  });
}

/**
 * Says when a game with these rules ends.
 * @param {Rules} rules
 */
export function describeEndRule({ targetScore, maxRounds }) {
  return `${words.endsAt(targetScore)} ${maxRounds ? words.endsAfter(maxRounds) : ""}`.trim();
}

/** @param {HouseRules} rules */
function describeClearing({ clearing, rows }) {
  if (clearing === "CLEARING_COLUMNS_AND_ROWS") return words.helpLines;
  return clearing === "CLEARING_COLUMNS" && rows > 1 ? words.helpColumns(rows) : words.helpNoClearing;
}
