// The dialog with the scores at the end of a round.
/** @import {GameView, RoundResult} from "../../common/api/types.js" */
/** @import {Countdown} from "../live/clock.js" */
/** @import {Game} from "../state/game.js" */
import { card, faceOf } from "../../common/widgets/card.js";
import { closeButton, closed, closeDialog, openDialog } from "../../common/widgets/dialog.js";
import { h, writeSentence } from "../../common/browser/dom.js";
import { gridView } from "../board/grid.js";
import { penaltyPaid } from "../../common/rules/house-rules.js";
import { icon } from "../../common/widgets/icons.js";
import { describeClosing, describeGrid } from "../state/narration.js";
import { avatar } from "../board/seat.js";
import { formatNumber, words } from "../../common/languages/words.js";

const SHORTEST_SHOWN_MS = 8000;

/**
 * Opens each round's result once, and closes it when play has gone on behind it.
 * @param {Game} game
 * @param {Countdown} clock
 * @param {() => void} goOn Called when no result is left to read.
 */
export function roundResults(game, clock, goOn) {
  /** @type {{dialog: HTMLDialogElement, since: number} | undefined} */
  let shown;
  let lastRound = game.view.lastRound?.round;

  /** @param {RoundResult} result */
  async function open(result) {
    closeDialog(shown?.dialog);
    const own = (shown = { dialog: openRoundResult(game.view, result, clock.dial()), since: Date.now() });
    lastRound = result.round;
    await closed(own.dialog);
    if (shown !== own) return;
    shown = undefined;
    goOn();
  }

  /** Call it with each new view. @param {boolean} canMove */
  function follow(canMove) {
    const { view } = game;
    if (view.lastRound && view.lastRound.round !== lastRound) open(view.lastRound);
    else if (view.outcome && !shown) goOn();
    else if (shown && view.phase !== "PHASE_OPENING") {
      if (view.outcome || canMove || Date.now() - shown.since > SHORTEST_SHOWN_MS) closeDialog(shown.dialog);
    }
  }
  return { open, follow };
}

/**
 * @param {GameView} view
 * @param {RoundResult} result
 * @param {HTMLElement} dial Of the next round's clock, which is already running.
 */
function openRoundResult(view, result, dial) {
  const rules = view.rules;
  const lowest = Math.min(...result.scores.map(({ score }) => score));
  const penalties = result.scores.map((counted) => penaltyPaid(counted, rules));
  const tallies = result.scores.map(({ playerId, grid, score, totalScore }, seat) => {
    const slots = grid.map((slot) => h("span", { class: "slot" }, card(faceOf(slot))));
    const player = view.players[seat];
    const hasPenalty = penalties[seat] !== "";
    return h(
      "li",
      { class: "tally", "data-penalty": hasPenalty, "data-lowest": score === lowest },
      h("div", { class: "who" }, avatar(player, seat), h("bdi", { class: "name" }, player.displayName)),
      h(
        "p",
        { class: "points" },
        hasPenalty && h("small", {}, `${penalties[seat]} `),
        h("strong", {}, score > 0 ? `+${score}` : formatNumber(score)),
      ),
      h("p", { class: "so-far" }, `${words.total} ${formatNumber(totalScore)}`),
      gridView(rules, slots, { role: "img", "aria-label": describeGrid(grid, rules) }),
      playerId === result.closerId && h("span", { class: "flag", role: "img", title: words.closer }, icon("flag")),
    );
  });
  const list = h("ul", { "data-seats": tallies.length }, ...tallies);
  list.style.setProperty("--seats", String(tallies.length));
  const verdict = h("p", { id: "verdict", class: penalties.some(Boolean) ? "verdict warning" : "verdict" });
  writeSentence(verdict, describeClosing(view, result));
  const next = { class: "button primary", "aria-describedby": verdict.id };
  return openDialog({
    kind: "count",
    title: words.countTitle(result.round),
    body: [list, verdict],
    actions: [closeButton(next, view.outcome ? words.seeResult : words.nextRound), dial],
  });
}
