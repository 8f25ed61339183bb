/** @import {Face} from "./card.js" */
/** @import {Rules} from "./types.js" */
import { card } from "./card.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { endingRule } from "./sheet.js";
import { words } from "./words.js";

/** @param {Rules} [rules] Those of the game at hand. */
export function openHelp(rules) {
  /** @type {[Face[], string][]} */
  const steps = [
    [[-2, "back", 0], words.helpGoal],
    [["back", 3], words.helpTurn],
    [[7, 7, 7], words.helpColumns],
    [[1, 5, 12], words.helpClosing],
  ];
  const items = steps.map(([faces, text]) =>
    h("li", {}, h("span", { class: "example" }, ...faces.map(card)), h("p", {}, text)),
  );
  openDialog({
    kind: "help",
    title: words.helpTitle,
    body: [
      h("ol", {}, ...items),
      ...(rules ? houseRules(rules) : []),
      h("p", {}, words.helpKeys),
      h("p", {}, words.credit),
    ],
  });
}

/** @param {Rules} rules */
function houseRules(rules) {
  const options = [
    [words.starter, words.starters[rules.starter]],
    [words.doubling, words.doublings[rules.doubling]],
    [words.lastTurns, words.lastTurnsOptions[rules.lastTurns]],
  ];
  return [
    h("p", {}, endingRule(rules)),
    h("dl", {}, ...options.flatMap(([name, choice]) => [h("dt", {}, name), h("dd", {}, choice)])),
  ];
}
