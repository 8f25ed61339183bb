// The dialog at the end of a game, with the winner, the standings and the score sheet.
/** @import {GameView, Outcome} from "../../common/api/types.js" */
/** @import {Game} from "../state/game.js" */
import { button, h } from "../../common/browser/dom.js";
import { formatNumber, words } from "../../common/languages/words.js";
import { avatar, nameTag } from "../../common/widgets/avatar.js";
import { closeButton, openDialog } from "../../common/widgets/dialog.js";
import { icon } from "../../common/widgets/icons.js";
import { report } from "../../common/widgets/notices.js";
import { describeOutcome } from "../state/narration.js";
import { seatOf } from "../state/scene.js";
import { showSheet } from "./sheet.js";

const CONFETTI = 36;

/**
 * Opens the dialog that tells how a game ended.
 * @param {Game} game
 * @param {Outcome} outcome
 * @param {() => void} replay
 */
export function openEnding(game, outcome, replay) {
  const { view } = game;
  const sheet = h("div", { class: "sheet", hidden: view.players[0].roundScores.length === 0 });
  const ranksLeavers = outcome.standings.some(({ rank, leftVersion }) => rank > 0 && leftVersion !== undefined);
  const dialog = openDialog({
    kind: "ending",
    title: describeOutcome(view, outcome, view.viewerId),
    body: [
      outcome.winnerIds.length > 0 && podium(view, outcome),
      standingsList(view, outcome),
      h("p", {}, words.endReasons[outcome.reason], ranksLeavers && ` ${words.leaversRankLast}`),
      sheet,
    ],
    actions: [
      h("a", { class: "button primary", href: "#" }, words.newGame),
      closeButton({ class: "button" }, words.replay, replay),
      button({ class: "button" }, () => saveRecord(game).catch(report), words.saveRecord),
    ],
  });
  showSheet(sheet, dialog, game);
  if (outcome.winnerIds.includes(view.viewerId)) dialog.append(confetti());
}

/**
 * @param {GameView} view
 * @param {Outcome} outcome
 */
function standingsList({ players, viewerId }, { standings }) {
  const rows = standings.map(({ playerId, rank, totalScore, leftVersion, leaveReason = "" }) => {
    const seat = seatOf(players, playerId);
    const why = leftVersion !== undefined && h("small", {}, words.leaveReasons[leaveReason] ?? words.statuses.left);
    return h(
      "li",
      { class: "who", "data-own": playerId === viewerId },
      rank > 0 && h("span", { class: "rank" }, `${rank} `),
      avatar(players[seat], seat),
      h("p", {}, nameTag(players[seat]), " ", why),
      h("strong", {}, formatNumber(totalScore)),
    );
  });
  return h("ul", { class: "standings" }, ...rows);
}

/**
 * The first three on their steps. Screen readers skip it, because the standings below say the same.
 * @param {GameView} view
 * @param {Outcome} outcome
 */
function podium({ players }, { standings }) {
  const steps = standings.slice(0, 3).map(({ playerId, rank, totalScore }) => {
    const seat = seatOf(players, playerId);
    return h(
      "div",
      { "data-rank": rank },
      rank === 1 && icon("crown"),
      avatar(players[seat], seat),
      nameTag(players[seat]),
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

/** @param {Game} game */
async function saveRecord(game) {
  const record = await game.call("GetRecord");
  const href = URL.createObjectURL(new Blob([JSON.stringify(record)], { type: "application/json" }));
  h("a", { href, download: `skyjo-${game.view.gameId}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
