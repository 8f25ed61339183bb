// The score sheet, with every round's scores. It has a dialog of its own, and is also part of the ending.
/** @import {Game} from "../state/game.js" */
import { fill, h } from "../../common/browser/dom.js";
import { formatNumber, words } from "../../common/languages/words.js";
import { describeEndRule } from "../../common/rules/help.js";
import { penaltyKind, penaltyPaid } from "../../common/rules/house-rules.js";
import { avatar, nameTag } from "../../common/widgets/avatar.js";
import { openDialog, whileOpen } from "../../common/widgets/dialog.js";
import { report } from "../../common/widgets/notices.js";

/**
 * Keeps an element filled with the sheet for as long as its dialog is open.
 * @param {HTMLElement} element
 * @param {HTMLDialogElement} dialog
 * @param {Game} game
 */
export function showSheet(element, dialog, game) {
  game.follow(whileOpen(dialog), () => fill(element, ...sheetOf(game)));
  game.loadResults().catch(report);
}

/**
 * Opens the score sheet in a dialog of its own.
 * @param {Game} game
 */
export function openSheet(game) {
  const sheet = h("div", { class: "sheet" });
  const body = [sheet, h("p", {}, describeEndRule(game.view.rules))];
  showSheet(sheet, openDialog({ kind: "scores", title: words.sheet, body }), game);
}

/**
 * The sheet's table and its footnote. Players are columns, so that any number of rounds fits a phone. The totals and
 * the latest round come first.
 * @param {Game} game
 */
function sheetOf({ view: { players, viewerId, rules }, results }) {
  const own = players.map(({ playerId }) => ({ "data-own": playerId === viewerId }));
  const names = players.map((player, seat) =>
    h("th", { scope: "col", title: player.displayName, ...own[seat] }, avatar(player, seat), nameTag(player)),
  );
  const totals = players.map(({ totalScore }, seat) => h("td", own[seat], formatNumber(totalScore)));
  const rounds = players[0].roundScores.map((_, index) => {
    const scores = players.map(({ roundScores }, seat) => {
      const counted = results.get(index + 1)?.scores[seat];
      const paid = counted ? penaltyPaid(counted, rules) : "";
      const penalty = { "data-penalty": paid !== "", title: paid || undefined };
      return h("td", { ...own[seat], ...penalty }, formatNumber(roundScores[index]), paid && "*");
    });
    const round = h("abbr", { title: words.round(index + 1) }, words.roundShort(index + 1));
    return h("tr", {}, h("th", { scope: "row" }, round), ...scores);
  });
  const table = h(
    "table",
    { "data-seats": players.length },
    h("thead", {}, h("tr", {}, h("td"), ...names)),
    h(
      "tbody",
      {},
      h("tr", { class: "totals" }, h("th", { scope: "row" }, words.total), ...totals),
      ...rounds.reverse(),
    ),
  );
  const legend = penaltyKind(rules) === "doubling" ? words.doubledMark : words.penaltyMark;
  return [table, table.querySelector("[data-penalty]") !== null && h("p", {}, `* ${legend}`)];
}
