// The dialog with the scores at the end of a round.
/** @import {GameView, RoundResult} from "./types.js" */
import { card, faceOf } from "./card.js";
import { closeButton, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { houseRulesOf, penaltyPaid } from "./house-rules.js";
import { icon } from "./icons.js";
import { describeClosing, describeGrid } from "./narration.js";
import { avatar } from "./seat.js";
import { formatNumber, words } from "./words.js";

/**
 * @param {GameView} view
 * @param {RoundResult} result
 * @param {HTMLElement} clock The next round's, which is already running.
 */
export function openRoundResult(view, result, clock) {
  const lowest = Math.min(...result.scores.map(({ score }) => score));
  const penalties = result.scores.map((counted) => penaltyPaid(counted, houseRulesOf(view.rules)));
  const tallies = result.scores.map(({ playerId, grid, score, totalScore }, seat) => {
    const cards = grid.map((slot) => h("span", { class: "slot" }, card(faceOf(slot))));
    const player = view.players[seat];
    const hasPenalty = penalties[seat] !== "";
    return h(
      "li",
      { class: "tally", "data-penalty": hasPenalty, "data-lowest": score === lowest },
      h("div", { class: "who" }, avatar(player, seat), h("bdi", { class: "name" }, player.displayName)),
      h("div", { class: "grid", role: "img", "aria-label": describeGrid(grid) }, ...cards),
      h(
        "p",
        { class: "points" },
        hasPenalty && h("small", {}, `${penalties[seat]} `),
        h("strong", {}, score > 0 ? `+${score}` : formatNumber(score)),
      ),
      h("p", { class: "so-far" }, `${words.total} ${formatNumber(totalScore)}`),
      playerId === result.closerId && h("span", { class: "flag", role: "img", title: words.closer }, icon("flag")),
    );
  });
  const verdict = h(
    "p",
    { id: "verdict", class: penalties.some(Boolean) ? "verdict warning" : "verdict" },
    describeClosing(view, result),
  );
  const next = { class: "button primary", "aria-describedby": verdict.id };
  return openDialog({
    kind: "count",
    title: words.countTitle(result.round),
    body: [verdict, h("ul", { "data-seats": tallies.length }, ...tallies)],
    actions: [closeButton(next, view.outcome ? words.seeResult : words.nextRound), clock],
  });
}
