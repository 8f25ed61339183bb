// The score sheet.
/** @import {GameView, Rules} from "./types.js" */
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { avatar } from "./seat.js";
import { formatNumber, words } from "./words.js";

/** @param {Rules} rules */
export function endingRule({ targetScore, maxRounds }) {
  return `${words.endsAt(targetScore)} ${maxRounds ? words.endsAfter(maxRounds) : ""}`.trim();
}

/** In seat order, or in the order of the standings once there are any. @param {GameView} view */
export function scoreSheet({ players, outcome, viewerId }) {
  const rounds = players[0].roundScores.map((_, index) =>
    h("th", { scope: "col" }, h("abbr", { title: words.round(index + 1) }, words.roundShort(index + 1))),
  );
  const order = outcome?.standings ?? players.map(({ playerId }) => ({ playerId, rank: 0 }));
  const rows = order.map(({ playerId, rank }) => {
    const seat = players.findIndex((player) => player.playerId === playerId);
    const player = players[seat];
    const who = h(
      "div",
      { class: "who" },
      rank > 0 && h("span", { class: "rank" }, `${rank} `),
      avatar(player, seat),
      h("bdi", { class: "name" }, player.displayName),
      player.forfeited && h("small", {}, ` ${words.left}`),
    );
    return h(
      "tr",
      { "data-own": playerId === viewerId },
      h("th", { scope: "row" }, who),
      ...[...player.roundScores, player.totalScore].map((score) => h("td", {}, formatNumber(score))),
    );
  });
  const head = h("tr", {}, h("th", { scope: "col" }, words.player), ...rounds, h("th", { scope: "col" }, words.total));
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows));
  return h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": words.scores }, table);
}

/** @param {GameView} view */
export function openSheet(view) {
  openDialog({ kind: "scores", title: words.sheet, body: [scoreSheet(view), h("p", {}, endingRule(view.rules))] });
}
