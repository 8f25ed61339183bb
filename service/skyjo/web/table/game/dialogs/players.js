// The dialog of the people at a table: who is there, and what the host can do about it.
/** @import {Game} from "../state/game.js" */
import { button, h, set, write } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { avatar, nameTag } from "../../common/widgets/avatar.js";
import { closeButton, closeDialog, confirm, openDialog, whileOpen } from "../../common/widgets/dialog.js";
import { report } from "../../common/widgets/notices.js";
import { statusOf } from "../board/seat.js";
import { seatOf } from "../state/scene.js";
import { invitationView } from "./invite.js";

/**
 * Opens the list of people. The host also gets their links, and buttons to pause or end the game.
 * @param {Game} game
 */
export function openPlayers(game) {
  const { view, isHost } = game;
  // The viewer comes last, so that the first link is one to hand out.
  const guests = game.people.filter(({ playerId }) => playerId !== view.viewerId);
  const [guestRows, ownRows] = [guests, game.people.filter((player) => !guests.includes(player))].map((people) =>
    people.map(({ playerId }) => personRow(game, playerId)),
  );
  const spectators = isHost && h("li", {}, h("strong", {}, words.spectators), invitationView(game, ""));
  const list = h("ul", {}, ...guestRows.map((row) => row.element), spectators, ...ownRows.map((row) => row.element));
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const pause = button({ class: "button" }, () => game.setPaused(!game.view.paused));
  const question = { title: words.endTitle, text: words.endHelp, label: words.endGame };
  const end = button({ class: "button" }, () => confirm(question, abort), words.endGame);
  const claim = button({ class: "button" }, () => becomeHost().catch(report), words.iAmHost);

  function abort() {
    game.callAsHost("AbortGame").catch(report);
  }

  async function becomeHost() {
    await game.inviteEveryone();
    if (!dialog.open) return;
    closeDialog(dialog);
    openPlayers(game);
  }

  const dialog = openDialog({
    kind: "players",
    title: isHost ? words.inviteTitle : words.players,
    body: [isHost && h("p", {}, words.inviteHelp), list, isHost && isLocal && h("p", {}, words.inviteLocal)],
    actions: [closeButton({ class: "button primary" }, words.toTable), ...(isHost ? [pause, end] : [claim])],
  });
  game.follow(whileOpen(dialog), () => {
    for (const row of [...guestRows, ...ownRows]) row.render();
    write(pause, game.view.paused ? words.resume : words.pause);
    if (game.view.outcome) closeDialog(dialog);
  });
}

/**
 * @param {Game} game
 * @param {string} playerId
 */
function personRow(game, playerId) {
  const seat = seatOf(game.view.players, playerId);
  const player = () => game.view.players[seat];
  const isViewer = playerId === game.view.viewerId;
  const state = h("small");
  const standIn = button({ class: "button small" }, () => {
    // The answer is that player's view, which the request panel must not show.
    game.callAsHost("SetAway", { playerId, away: !player().away }, { isShown: false }).catch(report);
  });
  const who = h(
    "div",
    { class: "who" },
    avatar({ ...player(), bot: undefined }, seat),
    h("p", {}, nameTag(player()), state),
    standIn,
  );
  const invitation = game.isHost && invitationView(game, playerId);

  function render() {
    const { view, connectedIds } = game;
    const { away, forfeited, displayName } = player();
    const status = statusOf(player(), connectedIds);
    const isAwaited = view.waitingFor?.includes(playerId);
    const facts = [isViewer && words.you, status && words.statuses[status], isAwaited && words.awaited];
    write(state, facts.filter(Boolean).join(" · "));
    const label = away ? words.giveBack : words.giveToBot;
    write(
      set(standIn, { hidden: !game.isHost || isViewer || forfeited, "aria-label": `${label}: ${displayName}` }),
      label,
    );
    if (invitation) invitation.hidden = forfeited;
  }
  return { element: h("li", {}, who, invitation), render };
}
