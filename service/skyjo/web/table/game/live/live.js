// A game as it is played. This joins the server's updates and the viewer's clicks to the board.
/** @import {GameEvent, GameView, Presence} from "../../common/api/types.js" */
/** @import {Screen} from "../../common/widgets/screen.js" */
/** @import {Board} from "../board/board.js" */
/** @import {Target} from "../state/choices.js" */
/** @import {Game} from "../state/game.js" */
import { fill, h, write } from "../../common/browser/dom.js";
import { skipsAnimation, sleep } from "../../common/browser/timing.js";
import { inEachLanguage, words } from "../../common/languages/words.js";
import { forgetClick, refuseClick } from "../../common/widgets/clicks.js";
import { boardView } from "../board/board.js";
import { animateDeal, animateEvent, fly } from "../board/motion.js";
import { roundResults } from "../dialogs/round-result.js";
import { nextClick } from "../state/choices.js";
import { hasTimedOut } from "../state/history.js";
import { findPlayer, sceneAfter, sceneOf } from "../state/scene.js";
import { countdown } from "./clock.js";
import { playback } from "./playback.js";
import { controlsView } from "./prompt-controls.js";
import { promptFor } from "./prompt.js";
import { Turn } from "./turn.js";

const PAUSE_AFTER_ROUND_MS = 1400;
const EVENTS_KEPT = 300;

/**
 * Shows a game on the board and lets the viewer play. It returns the playback, which takes the game's updates.
 * @param {Screen} screen
 * @param {Game} game
 * @param {GameEvent[]} recent The events that led to the game's view.
 * @param {() => void} showEnding
 */
export function showLive({ main, caption, signal }, game, recent, showEnding) {
  const { viewerId } = game.view;
  let scene = sceneOf(game.view);
  /** @type {Board} */
  let board;
  /** @type {ReturnType<typeof controlsView>} */
  let controls;
  const clock = countdown(signal);
  const updates = playback(game.view.version, { arrived, showEvent, skipEvent: note, settle }, signal);
  const turn = new Turn(game, { changed: renderAndFocus, answered: updates.receiveAnswer });
  const counts = roundResults(game, clock.dial, goOn);

  function goOn() {
    if (game.view.outcome) showEnding();
    else if (scene.isOpening) animateDeal(board);
  }

  function build() {
    controls = controlsView(game, turn, clock, showEnding);
    board = boardView(game.view, click, controls.elements);
    board.element.addEventListener("keydown", (event) => event.key === "Escape" && takeBack());
    board.piles.hand.addEventListener("click", takeBack);
    if (game.view.customDeal) board.journal.say(words.customDeal);
    board.journal.add(...recent);
    fill(main, h("div", { class: "stage" }, board.element));
    render();
  }

  /** @param {Target} target */
  function click(target) {
    const { cards, hand, discard } = board.piles;
    const wasViaDiscard = turn.viaDiscard;
    if (!turn.click(target)) {
      const needsPile = typeof target === "number" && turn.choices.draw && !turn.viaDiscard;
      (needsPile ? [board.piles.draw, discard] : [board.elementOf(target)]).forEach(refuseClick);
      forgetClick();
    } else if (scene.hand !== "none" && turn.viaDiscard !== wasViaDiscard) {
      if (turn.viaDiscard) fly(cards.discard, hand);
      else fly(cards.hand, discard);
    }
  }

  function takeBack() {
    if (turn.viaDiscard && turn.canMove) click("discard");
  }

  function render() {
    if (signal.aborted) return;
    const { connectedIds } = game;
    const { choices, hint, pending } = turn;
    const viewer = findPlayer(scene.players, viewerId);
    const missingIds = scene.awaitedIds.filter((playerId) => connectedIds && !connectedIds.includes(playerId));
    const prompt = promptFor({ scene, choices, viewer, hint, missingIds, hasTimedOut: hasTimedOut(recent, viewerId) });
    controls.render(viewer, missingIds);
    board.render(scene, choices, prompt, {
      hinted: hint && nextClick(hint, choices.viaDiscard),
      pending,
      connectedIds,
    });
    write(caption, words.round(scene.round));
    document.title = game.view.legalMoves.length ? `● ${words.yourTurn} · Skyjo` : "Skyjo";
  }

  function renderAndFocus() {
    render();
    board.focusNextAction();
  }

  /**
   * @param {GameView} view
   * @param {Presence} [presence]
   */
  function arrived(view, presence) {
    clock.setView(view);
    game.setPresence(presence);
  }

  /** @param {GameEvent} event */
  function note(event) {
    // The viewer goes on choosing while others turn up their opening's cards, come or go, or anyone is given time.
    const comesOrGoes = event.playerId !== viewerId && (event.playerAway ?? event.playerReturned ?? event.playerLeft);
    if (!comesOrGoes && !event.timeAdded && !(scene.isOpening && event.cardRevealed)) turn.markOutdated();
    if (event.roundScored) game.results.set(event.roundScored.round, event.roundScored);
    recent = [...recent.slice(-EVENTS_KEPT), event];
    board.journal.add(event);
  }

  /**
   * @param {GameEvent} event
   * @param {number} pace
   */
  async function showEvent(event, pace) {
    note(event);
    scene = sceneAfter(scene, event);
    await animateEvent(board, event, render, pace);
    if (event.roundScored && !skipsAnimation()) await sleep(PAUSE_AFTER_ROUND_MS);
  }

  /** @param {GameView} view */
  function settle(view) {
    scene = sceneOf(view, scene);
    turn.settle(view);
    game.setView(view);
    board.focusNextAction();
    counts.update(turn.canMove);
  }

  inEachLanguage(signal, build);
  game.follow(signal, render);
  clock.setView(game.view);
  const hasBegun = game.viewer?.grid.some((card) => card.value !== undefined);
  // After a reload, the round's result is shown again only to someone who has not begun the new round.
  if (game.view.lastRound && !game.view.outcome && !hasBegun) counts.open(game.view.lastRound);
  else if (!game.view.outcome && !hasBegun) goOn();
  return updates;
}
