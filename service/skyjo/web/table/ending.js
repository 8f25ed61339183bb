// The end of a game.
/** @import {GameView, Outcome} from "./types.js" */
import { closeButton, openDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { describeOutcome } from "./narration.js";
import { avatar } from "./seat.js";
import { scoreSheet } from "./sheet.js";
import { formatNumber, words } from "./words.js";

const CONFETTI = 36;

/**
 * @param {GameView} view
 * @param {Outcome} outcome
 * @param {{replay: () => void, record: () => Promise<object | void>}} actions
 */
export function openEnding(view, outcome, { replay, record }) {
  const dialog = openDialog({
    kind: "ending",
    title: describeOutcome(view, outcome, view.viewerId),
    body: [
      outcome.winnerIds.length > 0 && podium(view, outcome),
      scoreSheet(view),
      h("p", {}, words.endReasons[outcome.reason]),
    ],
    actions: [
      h("a", { class: "button primary", href: "#" }, words.newGame),
      closeButton({ class: "button" }, words.replay, replay),
      button({ class: "button" }, async () => save(`skyjo-${view.gameId}.json`, await record()), words.saveRecord),
    ],
  });
  if (outcome.winnerIds.includes(view.viewerId)) dialog.append(confetti());
}

/**
 * Only a picture: the sheet below it says the same.
 * @param {GameView} view
 * @param {Outcome} outcome
 */
function podium({ players }, { standings }) {
  const steps = standings.slice(0, 3).map(({ playerId, rank, totalScore }) => {
    const seat = players.findIndex((player) => player.playerId === playerId);
    return h(
      "div",
      { "data-rank": rank },
      rank === 1 && icon("crown"),
      avatar(players[seat], seat),
      h("bdi", { class: "name" }, players[seat].displayName),
      h("strong", {}, formatNumber(totalScore)),
    );
  });
  return h("div", { class: "podium", "aria-hidden": true }, ...steps);
}

function confetti() {
  const pieces = Array.from({ length: CONFETTI }, (_, index) => {
    const piece = h("i", { "data-seat": index % 8 });
    piece.style.left = `${(index / CONFETTI) * 100}%`;
    piece.style.setProperty("--luck", String(Math.random()));
    return piece;
  });
  return h("div", { class: "confetti" }, ...pieces);
}

/**
 * @param {string} name
 * @param {object | void} record
 */
function save(name, record) {
  if (!record) return;
  const href = URL.createObjectURL(new Blob([JSON.stringify(record)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
