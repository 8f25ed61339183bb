// The screen of one game: it opens the link, and then shows the game live or step by step.
/** @import {GameView} from "./types.js" */
/** @import {Access} from "./links.js" */
/** @import {Screen} from "./main.js" */
import { call, Refusal } from "./api.js";
import { closeButton, openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { openEnding } from "./ending.js";
import { tool } from "./header.js";
import { openHelp } from "./help.js";
import { openInvitations } from "./invite.js";
import { invitationsOf } from "./links.js";
import { showLive } from "./live.js";
import { showReplay } from "./replay.js";
import { openSheet } from "./sheet.js";
import { load, store } from "./storage.js";
import { watch } from "./watch.js";
import { words } from "./words.js";

/**
 * @param {Screen} screen
 * @param {Access} access
 */
export async function openGame(screen, access) {
  const { gameId, token } = access;
  const closing = new AbortController();
  const signal = AbortSignal.any([screen.signal, closing.signal]);
  fill(screen.main, h("h1", { class: "loading" }, words.loading));
  try {
    // Hidden from the request panel, since the link might hold an API key. Only a key gets a summary.
    const { game, summary } = await call("GetGame", { gameId }, { token, signal, isShown: false });
    if (summary) showErrorScreen(screen, words.badLink, words.badLinkHelp);
    else await follow({ ...screen, signal }, access, game);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    closing.abort();
    const isLinkWrong = ["BAD_CREDENTIAL", "GAME_NOT_FOUND", "INVALID_FIELD", "ROUTE_NOT_FOUND"].includes(
      error.reason ?? "",
    );
    if (isLinkWrong) showErrorScreen(screen, words.badLink, words.badLinkHelp);
    else showErrorScreen(screen, words.broken, words.refused(error.message));
  }
}

/**
 * @param {Screen} screen
 * @param {string} title
 * @param {string} text
 */
export function showErrorScreen({ main, tools, caption }, title, text) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(tools);
  fill(caption);
  const back = h("a", { class: "button primary", href: "#" }, words.newGame);
  fill(main, h("div", { class: "dead-end", role: "alert" }, h("h1", {}, title), h("p", {}, text), back));
}

/**
 * @param {Screen} screen
 * @param {Access} access
 * @param {GameView} view
 */
async function follow(screen, access, view) {
  const { gameId, token } = access;
  const { signal, report } = screen;
  const invitations = invitationsOf(access);
  const leave = tool("leave", words.leave, confirmLeaving);
  let replaying = new AbortController();

  /** @param {GameView} next */
  function settled(next) {
    view = next;
    const isPerson = view.players.some(({ playerId, bot, away }) => playerId === view.viewerId && (away || !bot));
    leave.hidden = Boolean(view.outcome) || !isPerson;
  }

  function confirmLeaving() {
    const leaveGame = () => call("LeaveGame", { gameId }, { token, signal }).catch(report);
    openDialog({
      kind: "leave",
      title: words.leaveTitle,
      body: [h("p", {}, view.rules.onLeave === "ON_LEAVE_FORFEIT" ? words.forfeitHelp : words.leaveHelp)],
      actions: [
        closeButton({ class: "button" }, words.cancel),
        closeButton({ class: "button danger" }, words.leave, leaveGame),
      ],
    });
  }

  function showResult() {
    if (!view.outcome || signal.aborted) return;
    openEnding(view, view.outcome, {
      record: () => call("GetRecord", { gameId }, { token, signal }).catch(report),
      replay() {
        replaying.abort();
        replaying = new AbortController();
        const part = { ...screen, signal: AbortSignal.any([signal, replaying.signal]) };
        showReplay(part, access, view, showResult).catch((error) => part.signal.aborted || report(error));
      },
    });
  }

  fill(
    screen.tools,
    tool("scores", words.scores, () => openSheet(view)),
    invitations.length > 0 && tool("invite", words.invite, () => openInvitations(view, invitations)),
    tool("help", words.help, () => openHelp(view.rules)),
    leave,
  );
  settled(view);
  const updates = showLive(screen, access, view, { settled, showResult });
  if (view.outcome) return showResult();
  const hasGuests = invitations.filter(({ playerId }) => playerId).length > 1;
  if (hasGuests && load("sessionStorage", "invited") !== gameId) {
    store("sessionStorage", "invited", gameId);
    openInvitations(view, invitations);
  }
  await watch(access, view.version, updates, signal);
}
