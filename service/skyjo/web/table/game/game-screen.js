// The screen of one game: it opens the link, and then shows the game live or step by step.
/** @import {Access} from "../common/api/links.js" */
/** @import {Screen} from "../common/widgets/screen.js" */
import { call, isRefusal, isWithdrawn, Refusal } from "../common/api/calls.js";
import { forgetGame, savedGame } from "../common/api/saved-games.js";
import { watch } from "../common/api/watch.js";
import { childOf } from "../common/browser/abort.js";
import { button, fill, h } from "../common/browser/dom.js";
import { inEachLanguage, words } from "../common/languages/words.js";
import { openHelp } from "../common/rules/help.js";
import { closeDialog } from "../common/widgets/dialog.js";
import { tool } from "../common/widgets/header.js";
import { describeRefusal, report } from "../common/widgets/notices.js";
import { openEnding } from "./dialogs/ending.js";
import { confirmLeaving } from "./dialogs/leaving.js";
import { openPlayers } from "./dialogs/players.js";
import { openSheet } from "./dialogs/sheet.js";
import { showLive } from "./live/live.js";
import { showReplay } from "./replay/replay.js";
import { Game } from "./state/game.js";
import { eventsAfter } from "./state/history.js";

// Enough for the journal, and to reach back to the viewer's last turn at a full table.
const RECENT_VERSIONS = 50;

/**
 * @param {Screen} screen
 * @param {Access} access
 */
export async function openGame(screen, access) {
  const { gameId, token } = access;
  const open = childOf(screen.signal);
  const { signal } = open;
  fill(screen.main, h("h1", { class: "loading" }, words.loading));
  try {
    // Hidden from the request panel, and saved only later, since the link might hold an API key.
    const { game: view, summary, presence } = await call("GetGame", { gameId }, { token, signal, isShown: false });
    // Only a key gets a summary.
    if (summary) return showErrorScreen(screen);
    const isNew = Boolean(savedGame(access)?.isNew);
    const game = new Game(access, view, signal);
    game.setPresence(presence);
    await follow({ ...screen, signal }, game, isNew);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    open.abort();
    // The same token under a mistyped id is refused too, and says nothing about the saved game.
    if (isWithdrawn(error) && savedGame(access)?.gameId === gameId) forgetGame(access);
    const isLinkWrong = isWithdrawn(error) || isRefusal(error, "INVALID_FIELD", "ROUTE_NOT_FOUND");
    showErrorScreen(screen, isLinkWrong ? undefined : error);
  }
}

/**
 * @param {Screen} screen
 * @param {Refusal} [refusal] Without one, the link is at fault.
 */
export function showErrorScreen({ main, tools, caption, signal }, refusal) {
  document.querySelectorAll("dialog").forEach(closeDialog);
  document.title = "Skyjo";
  fill(tools);
  fill(caption);
  inEachLanguage(signal, () => {
    const [title, text] = refusal ? [words.broken, describeRefusal(refusal)] : [words.badLink, words.badLinkHelp];
    const way = refusal
      ? button({ class: "button primary" }, () => location.reload(), words.tryAgain)
      : h("a", { class: "button primary", href: "#" }, words.newGame);
    fill(main, h("div", { class: "dead-end", role: "alert" }, h("h1", {}, title), h("p", {}, text), way));
  });
}

/**
 * @param {Screen} screen
 * @param {Game} game
 * @param {boolean} isNew It was just dealt here, and its links are still to be sent.
 */
async function follow(screen, game, isNew) {
  const { signal } = screen;
  const recent = await eventsAfter(game, Math.max(0, game.view.version - RECENT_VERSIONS), { isShown: false });
  /** Of what `main` shows: the live table, or a replay. */
  let stage = childOf(signal);

  function showResult() {
    if (game.view.outcome && !signal.aborted) openEnding(game, game.view.outcome, () => replay().catch(report));
  }

  async function replay() {
    const events = await eventsAfter(game, 0);
    stage.abort();
    stage = childOf(signal);
    showReplay({ ...screen, signal: stage.signal }, game, events, showResult);
  }

  showTools(screen, game);
  const updates = showLive({ ...screen, signal: stage.signal }, game, recent, showResult);
  if (game.view.outcome) return showResult();
  if (isNew) openPlayers(game);
  await watch(game.access, game.view.version, updates, signal);
}

/**
 * @param {Screen} screen
 * @param {Game} game
 */
function showTools({ tools, signal }, game) {
  let drawn = "";

  function draw() {
    const isRunning = !game.view.outcome;
    const canLeave = isRunning && game.people.some((player) => player === game.viewer);
    // Drawing them again would take the keyboard's focus away.
    const wanted = [words.code, isRunning, canLeave, game.isHost].join();
    if (wanted === drawn) return;
    drawn = wanted;
    fill(
      tools,
      tool("scores", words.scores, () => openSheet(game)),
      isRunning && tool("invite", game.isHost ? words.invite : words.players, () => openPlayers(game)),
      tool("help", words.help, () => openHelp(game.view.rules)),
      canLeave && tool("leave", words.leave, () => confirmLeaving(game)),
    );
  }

  inEachLanguage(signal, draw);
  game.follow(signal, draw);
}
