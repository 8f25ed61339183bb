// A game as it is played.
/** @import {GameEvent, GameView} from "./types.js" */
/** @import {Access} from "./links.js" */
/** @import {Screen} from "./main.js" */
import { call, sleep } from "./api.js";
import { boardView } from "./board.js";
import { countdown } from "./clock.js";
import { openRoundResult } from "./round-result.js";
import { closed } from "./dialog.js";
import { button, fill, h, set, write } from "./dom.js";
import { icon } from "./icons.js";
import { deal, fly, skipsAnimation, shake, animateEvent } from "./motion.js";
import { describeHint, promptFor } from "./narration.js";
import { playback } from "./playback.js";
import { after, sceneOf } from "./scene.js";
import { Turn } from "./turn.js";
import { words } from "./words.js";

const PAUSE_AFTER_ROUND_MS = 1400;
const SHORTEST_ROUND_RESULT_MS = 8000;

/**
 * @param {Screen} screen
 * @param {Access} access
 * @param {GameView} view
 * @param {{settled: (view: GameView) => void, showResult: () => void}} game
 */
export function showLive({ main, caption, report, signal }, access, view, game) {
  let scene = sceneOf(view);
  /** The open dialog of a round's result. @type {{dialog: HTMLDialogElement, since: number} | undefined} */
  let roundResult;
  let lastRoundShown = 0;
  const clock = countdown(signal);
  const updates = playback(view.version, { arrived: clock.follow, showEvent, settle }, signal);
  const turn = new Turn(view, access, { changed: renderAndFocus, answered: updates.receiveAnswer, report, signal });
  const hint = button({ class: "button small hint" }, () => turn.askForHint(), icon("hint"), h("span", {}, words.hint));
  const result = button({ class: "button small primary" }, game.showResult, words.result);
  const back = button({ class: "button small primary" }, comeBack, words.comeBack);
  const actions = { draw: () => turn.draw(), toggleDiscard, slot };
  const board = boardView(view, actions, [clock.dial(), clock.warning, hint, back, result]);

  function comeBack() {
    call("SetAway", { gameId: access.gameId, away: false }, { token: access.token, signal }).catch(report);
  }

  /** @param {number} position */
  function slot(position) {
    if (turn.choices.draw && !turn.viaDiscard) [board.piles.draw, board.piles.discard].forEach(shake);
    turn.slot(position);
  }

  function toggleDiscard() {
    const { cards, hand, discard } = board.piles;
    if (!turn.choices.canUseDiscard) return;
    turn.toggleDiscard();
    if (scene.hand === "none") return;
    if (turn.viaDiscard) fly(cards.discard, hand);
    else fly(cards.hand, discard);
  }

  function render() {
    if (signal.aborted) return;
    const prompt = promptFor(scene, turn.choices, view.viewerId);
    if (turn.hint) prompt.detail = describeHint(turn.hint);
    board.render(scene, turn.choices, prompt, turn.hint);
    const isAway = scene.players.some(({ playerId, away }) => playerId === view.viewerId && away);
    back.hidden = !isAway || Boolean(scene.outcome);
    set(hint, {
      hidden: !view.rules.hints || !view.viewerId || isAway || Boolean(scene.outcome),
      "aria-disabled": !turn.canMove,
    });
    result.hidden = !view.outcome;
    write(caption, words.round(scene.round));
    document.title = view.legalMoves.length ? `● ${words.yourTurn} · Skyjo` : "Skyjo";
  }

  function renderAndFocus() {
    render();
    board.focusNextAction();
  }

  /**
   * @param {GameEvent} event
   * @param {number} pace
   */
  async function showEvent(event, pace) {
    // In the opening, the viewer goes on choosing while the others turn up their cards.
    if (!(scene.isOpening && event.cardRevealed)) turn.markOutdated();
    board.journal.add(event);
    scene = after(scene, event);
    await animateEvent(board, event, render, pace);
    if (event.roundScored && !skipsAnimation()) await sleep(PAUSE_AFTER_ROUND_MS);
  }

  /** @param {GameView} next */
  function settle(next) {
    view = next;
    scene = sceneOf(view, scene);
    turn.settle(view);
    renderAndFocus();
    game.settled(view);
    if (view.lastRound && view.lastRound.round !== lastRoundShown) showRoundResult(view.lastRound);
    else if (view.outcome) {
      roundResult?.dialog.close();
      game.showResult();
    }
    // Play has resumed behind the dialog, as for a spectator or a player who timed out, so it closes.
    else if (
      roundResult &&
      !scene.isOpening &&
      (turn.canMove || Date.now() - roundResult.since > SHORTEST_ROUND_RESULT_MS)
    )
      roundResult.dialog.close();
  }

  /** @param {import("./types.js").RoundResult} lastRound */
  async function showRoundResult(lastRound) {
    lastRoundShown = lastRound.round;
    roundResult?.dialog.close();
    const isLast = Boolean(view.outcome);
    const dialog = openRoundResult(view, lastRound, clock.dial());
    roundResult = { dialog, since: Date.now() };
    await closed(dialog);
    if (roundResult.dialog === dialog) roundResult = undefined;
    if (isLast) game.showResult();
    else if (scene.isOpening) deal(board);
  }

  board.element.addEventListener("keydown", (event) => event.key === "Escape" && turn.viaDiscard && toggleDiscard());
  board.piles.hand.addEventListener("click", () => turn.viaDiscard && toggleDiscard());
  if (view.customDeal) board.journal.element.append(h("p", {}, words.customDeal));
  fill(main, h("div", { class: "stage" }, board.element));
  clock.follow(view);
  render();
  // After a reload, the round's result is shown again only to someone who has not begun the new round.
  const hasBegun = view.players.some(
    ({ playerId, grid }) => playerId === view.viewerId && grid.some((card) => card.value !== undefined),
  );
  lastRoundShown = view.lastRound?.round ?? 0;
  if (view.lastRound && !view.outcome && !hasBegun) showRoundResult(view.lastRound);
  else if (scene.isOpening && !hasBegun) deal(board);
  return updates;
}
