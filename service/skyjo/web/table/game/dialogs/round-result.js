// The count: the dialog with everyone's cards and scores at the end of a round.
/** @import {GameView, RoundResult} from "../../common/api/types.js" */
/** @import {Game} from "../state/game.js" */
import { h, writeSentence } from "../../common/browser/dom.js";
import { formatNumber, words } from "../../common/languages/words.js";
import { penaltyPaid } from "../../common/rules/house-rules.js";
import { avatar, nameTag } from "../../common/widgets/avatar.js";
import { card, faceOf } from "../../common/widgets/card.js";
import { closeButton, closed, closeDialog, openDialog } from "../../common/widgets/dialog.js";
import { closerFlag, gridView } from "../board/seat.js";
import { describeClosing, describeGrid } from "../state/narration.js";

const SHORTEST_SHOWN_MS = 8000;

/**
 * Opens each round's result once, and closes it when play has gone on behind it.
 * @param {Game} game
 * @param {() => HTMLElement} newDial Makes a dial that shows the running clock.
 * @param {() => void} goOn Called when no result is left to read.
 */
export function roundResults(game, newDial, goOn) {
  /** @type {{dialog: HTMLDialogElement, since: number} | undefined} */
  let shown;
  let lastRound = game.view.lastRound?.round;

  /** @param {RoundResult} result */
  async function open(result) {
    closeDialog(shown?.dialog);
    const own = (shown = { dialog: openRoundResult(game.view, result, newDial()), since: Date.now() });
    lastRound = result.round;
    await closed(own.dialog);
    if (shown !== own) return;
    shown = undefined;
    goOn();
  }

  /**
   * Opens or closes the dialog as the game's view asks. Call it with each new view.
   * @param {boolean} canMove
   */
  function update(canMove) {
    const { view } = game;
    if (view.lastRound && view.lastRound.round !== lastRound) open(view.lastRound);
    else if (view.outcome && !shown) goOn();
    else if (shown && view.phase !== "PHASE_OPENING") {
      if (view.outcome || canMove || Date.now() - shown.since > SHORTEST_SHOWN_MS) closeDialog(shown.dialog);
    }
  }
  return { open, update };
}

/**
 * @param {GameView} view
 * @param {RoundResult} result
 * @param {HTMLElement} dial It shows the next round's clock, which is already running.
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
      h("div", { class: "who" }, avatar(player, seat), nameTag(player)),
      h(
        "p",
        { class: "points" },
        hasPenalty && h("small", {}, `${penalties[seat]} `),
        h("strong", {}, score > 0 ? `+${score}` : formatNumber(score)),
      ),
      h("p", { class: "so-far" }, `${words.total} ${formatNumber(totalScore)}`),
      gridView(rules, slots, { role: "img", "aria-label": describeGrid(grid, rules) }),
      playerId === result.closerId && closerFlag(),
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
