// The game screen. It opens a link, and then shows the game live or, once it is over, as a replay.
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

// This many fill the journal, and reach back to the viewer's last turn at a full table.
const RECENT_VERSIONS = 50;

/**
 * Shows the game that a link opens, or else why it cannot be shown.
 * @param {Screen} screen
 * @param {Access} access
 */
export async function openGame(screen, access) {
  const { gameId, token } = access;
  const open = childOf(screen.signal);
  const { signal } = open;
  fill(screen.main, h("h1", { class: "loading" }, words.loading));
  try {
    // The link might hold an API key, so this call is hidden from the request panel and the link is not saved yet.
    const { game: view, summary, presence } = await call("GetGame", { gameId }, { token, signal, isShown: false });
    // Only an API key gets a summary, and a link with a key is not opened.
    if (summary) return showErrorScreen(screen);
    const isNew = Boolean(savedGame(access)?.isNew);
    const game = new Game(access, view, signal);
    game.setPresence(presence);
    await showGame({ ...screen, signal }, game, isNew);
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
 * Says that no game can be shown, and offers a way out.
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
    const wayOut = refusal
      ? button({ class: "button primary" }, () => location.reload(), words.tryAgain)
      : h("a", { class: "button primary", href: "#" }, words.newGame);
    fill(main, h("div", { class: "dead-end", role: "alert" }, h("h1", {}, title), h("p", {}, text), wayOut));
  });
}

/**
 * Shows a game live and watches it to its end, from where the viewer can go on to the replay.
 * @param {Screen} screen
 * @param {Game} game
 * @param {boolean} isNew It was just dealt here, and its links are still to be sent.
 */
async function showGame(screen, game, isNew) {
  const { signal } = screen;
  const recent = await eventsAfter(game, Math.max(0, game.view.version - RECENT_VERSIONS), { isShown: false });
  /** Ends what `main` shows, which is the live game or a replay. */
  let showing = childOf(signal);

  function showEnding() {
    if (game.view.outcome && !signal.aborted) openEnding(game, game.view.outcome, () => replay().catch(report));
  }

  async function replay() {
    const events = await eventsAfter(game, 0);
    showing.abort();
    showing = childOf(signal);
    showReplay({ ...screen, signal: showing.signal }, game, events, showEnding);
  }

  showTools(screen, game);
  const updates = showLive({ ...screen, signal: showing.signal }, game, recent, showEnding);
  if (game.view.outcome) return showEnding();
  if (isNew) openPlayers(game);
  await watch(game.access, game.view.version, updates, signal);
}

/**
 * Keeps the header's buttons in step with the game and the language.
 * @param {Screen} screen
 * @param {Game} game
 */
function showTools({ tools, signal }, game) {
  let built = "";

  function build() {
    const isRunning = !game.view.outcome;
    const canLeave = isRunning && game.people.some((player) => player === game.viewer);
    // Building the same buttons again would take the keyboard's focus away.
    const wanted = [words.code, isRunning, canLeave, game.isHost].join();
    if (wanted === built) return;
    built = wanted;
    fill(
      tools,
      tool("scores", words.scores, () => openSheet(game)),
      isRunning && tool("invite", game.isHost ? words.invite : words.players, () => openPlayers(game)),
      tool("help", words.help, () => openHelp(game.view.rules)),
      canLeave && tool("leave", words.leave, () => confirmLeaving(game)),
    );
  }

  inEachLanguage(signal, build);
  game.follow(signal, build);
}
