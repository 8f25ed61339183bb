// The lobby's list of this browser's running games.
/** @import {SavedGame} from "../common/api/saved-games.js" */
/** @import {GameView} from "../common/api/types.js" */
import { call, isWithdrawn } from "../common/api/calls.js";
import { linkTo } from "../common/api/links.js";
import { forgetGame, savedGames, saveGame } from "../common/api/saved-games.js";
import { button, fill, h, writeSentence } from "../common/browser/dom.js";
import { listOf, nameOf, words } from "../common/languages/words.js";
import { pauseTaps } from "../common/widgets/clicks.js";

/**
 * Makes the list of saved games. A game that turns out to be over or gone is dropped from it.
 * @param {AbortSignal} signal
 */
export function gameList(signal) {
  const list = h("ul", {}, ...savedGames().map((saved) => gameRow(saved, signal)));
  return h("section", { class: "games", "aria-label": words.yourGames }, h("h2", {}, words.yourGames), list);
}

/**
 * @param {SavedGame} saved
 * @param {AbortSignal} signal
 */
function gameRow(saved, signal) {
  const { gameId, token, names = [] } = saved;
  const row = h("li");
  const state = h("small");
  const title = h("strong", {}, listOf(names) || gameId);
  const resume = h("a", { class: "button small primary", href: linkTo(saved) }, words.resumeGame);

  function offer() {
    fill(row, h("p", {}, title, state), resume, button({ class: "button small" }, forget, words.forget));
  }

  // The link may be kept nowhere else, so a click by mistake must be easy to undo.
  function forget() {
    forgetGame(saved);
    pauseTaps();
    const undo = button({ class: "button small" }, restore, words.undo);
    fill(row, h("p", {}, words.forgotten), undo);
    undo.focus();
  }

  function restore() {
    saveGame(saved, saved);
    pauseTaps();
    offer();
    resume.focus();
  }

  function drop() {
    forgetGame(saved);
    pauseTaps();
    row.remove();
  }

  offer();
  call("GetGame", { gameId }, { token, signal, isShown: false }).then(
    ({ game }) => (game.outcome ? drop() : writeSentence(state, describeState(game))),
    (error) => isWithdrawn(error) && drop(),
  );
  return row;
}

/** @param {GameView} view */
function describeState(view) {
  const seat = view.viewerId ? nameOf(view, view.viewerId) : words.asSpectator;
  const state = view.paused ? words.paused : view.legalMoves.length > 0 && words.yourTurn;
  return [seat, words.round(view.round), state].filter(Boolean).join(" · ");
}
