// The viewer's side of a turn: what they have clicked so far, the move on its way, and the hint.
/** @import {GameView, Move, Update} from "../../common/api/types.js" */
/** @import {Target} from "../state/choices.js" */
/** @import {Game} from "../state/game.js" */
import { randomId } from "../../common/api/calls.js";
import { report } from "../../common/widgets/notices.js";
import { choicesOf, isSameMove, positionOf } from "../state/choices.js";
import { findPlayer } from "../state/scene.js";

/** Turns the viewer's clicks into moves, and sends them one at a time. */
export class Turn {
  viaDiscard = false;
  /** @type {Move | undefined} */
  hint;
  /** `version` is known once the server has answered. @type {{move: Move, version: number} | undefined} */
  #sent;
  /** The clicks that count as soon as the board shows the move that was sent. @type {Set<Target>} */
  #ahead = new Set();
  #isOutdated = false;
  #isAsking = false;
  #view;
  #game;
  #listener;

  /**
   * @param {Game} game
   * @param {{changed: () => void, answered: (answer: Update & {game: GameView}) => void}} listener
   */
  constructor(game, listener) {
    this.#view = game.view;
    this.#game = game;
    this.#listener = listener;
  }

  get choices() {
    const isWaiting = this.#isOutdated || (this.#sent && this.#sent.move.reveal === undefined);
    return choicesOf(isWaiting ? [] : this.#view.legalMoves, this.viaDiscard);
  }

  get canMove() {
    return Boolean(this.choices.draw ?? this.choices.slots.size);
  }

  /** What was clicked, and waits for the server. @returns {Target[]} */
  get pending() {
    if (!this.#sent) return [];
    return this.#isOutdated ? [...this.#ahead] : [positionOf(this.#sent.move) ?? "draw", ...this.#ahead];
  }

  /** Withdraws the choices, because the board has moved past the view that they came from. */
  markOutdated() {
    this.#isOutdated = true;
    this.viaDiscard = false;
    this.hint = undefined;
  }

  /**
   * Takes the choices from the view that the board now shows.
   * @param {GameView} view
   */
  settle(view) {
    if (JSON.stringify(view.legalMoves) !== JSON.stringify(this.#view.legalMoves)) this.markOutdated();
    if (view.version < this.#view.version) {
      this.#sent = undefined;
      this.#ahead.clear();
    }
    this.#view = view;
    this.#isOutdated = false;
    this.#release();
  }

  /**
   * Handles a click on a pile or a card, and sends the move if the click completes one.
   * @param {Target} target
   * @returns {boolean} Whether the click counts.
   */
  click(target) {
    if (this.#sent) return this.#clickAhead(this.#sent.move, target);
    const { draw, canUseDiscard, slots } = this.choices;
    if (target === "discard") {
      if (canUseDiscard) this.viaDiscard = !this.viaDiscard;
      this.#listener.changed();
      return canUseDiscard;
    }
    const move = target === "draw" ? draw : slots.get(target);
    if (move) this.#send(move);
    return Boolean(move);
  }

  async askForHint() {
    if (!this.canMove || this.#isAsking) return;
    const asked = this.#view;
    this.#isAsking = true;
    const answer = await this.#game.call("SuggestMove").catch(report);
    this.#isAsking = false;
    if (!answer) return;
    const isStillOpen = this.#view.version === asked.version || answer.move.reveal !== undefined;
    const isLegal = this.#view.legalMoves.some((move) => isSameMove(move, answer.move));
    if (isStillOpen && isLegal && this.canMove) this.hint = answer.move;
    this.#listener.changed();
  }

  /**
   * Keeps a click that comes while a move is on its way. Only a click whose meaning is certain is kept: the opening's
   * next card, or the discard pile after a draw.
   * @param {Move} sent
   * @param {Target} target
   */
  #clickAhead(sent, target) {
    const counts = sent.draw ? target === "discard" : typeof target === "number" && this.#opensToo(target);
    if (counts) this.#ahead.add(target);
    this.#listener.changed();
    return counts;
  }

  /** Whether the opening has room for this card, besides those that were clicked. @param {number} position */
  #opensToo(position) {
    const { players, viewerId, rules } = this.#view;
    const grid = findPlayer(players, viewerId)?.grid ?? [];
    const shown = grid.flatMap((slot, index) => (slot.value === undefined ? [] : [index]));
    const opened = new Set([...shown, ...this.pending, position]);
    return this.choices.slots.has(position) && opened.size <= rules.openingCards;
  }

  /** @param {Move} move */
  async #send(move) {
    const { changed, answered } = this.#listener;
    const sent = (this.#sent = { move, version: Infinity });
    this.hint = undefined;
    if (move.draw) this.viaDiscard = false;
    changed();
    // Every attempt has the same requestId, so the move is made once however often it is sent.
    const request = { move, requestId: randomId(), seenVersion: this.#view.version };
    const answer = await this.#game.call("MakeMove", request).catch(report);
    sent.version = answer ? answer.events[0].version : 0;
    if (answer) answered(answer);
    else this.#ahead.clear();
    this.#release();
    changed();
  }

  /** Allows the next move once the board shows the one that was sent. */
  #release() {
    if (!this.#sent || this.#sent.version > this.#view.version) return;
    const ahead = [...this.#ahead];
    // If the clock has played on meanwhile, those clicks were for a decision that is gone.
    const isSameDecision = this.#view.legalMoves.some((move) => (move.reveal ?? move.keepDrawn) !== undefined);
    this.#sent = undefined;
    this.#ahead.clear();
    if (isSameDecision) for (const target of ahead) this.click(target);
  }
}
