// The viewer's side of a turn: what they have clicked so far, the move on its way, and the hint.
/** @import {GameView, Move, Update} from "./types.js" */
/** @import {Access} from "./links.js" */
import { call, randomId } from "./api.js";
import { choicesOf } from "./choices.js";

export class Turn {
  viaDiscard = false;
  /** @type {Move | undefined} */
  hint;
  /** `version` is known once the server has answered. @type {{move: Move, version: number} | undefined} */
  #sent;
  /** The cards of the opening that were clicked while another was on its way. @type {number[]} */
  #nextReveals = [];
  #isOutdated = false;
  #isAsking = false;
  #view;
  #access;
  #table;

  /**
   * @param {GameView} view
   * @param {Access} access
   * @param {{changed: () => void, answered: (answer: Required<Update>) => void, report: (error: unknown) => void,
   *   signal: AbortSignal}} table
   */
  constructor(view, access, table) {
    this.#view = view;
    this.#access = access;
    this.#table = table;
  }

  get choices() {
    const isWaiting = this.#isOutdated || (this.#sent && this.#sent.move.reveal === undefined);
    return choicesOf(isWaiting ? [] : this.#view.legalMoves, this.viaDiscard);
  }

  get canMove() {
    return Boolean(this.choices.draw ?? this.choices.slots.size);
  }

  /** The displayed table has moved past the view that the choices came from. */
  markOutdated() {
    this.#isOutdated = true;
    this.viaDiscard = false;
    this.hint = undefined;
  }

  /** @param {GameView} view */
  settle(view) {
    if (JSON.stringify(view.legalMoves) !== JSON.stringify(this.#view.legalMoves)) this.markOutdated();
    if (view.version < this.#view.version) this.#sent = undefined;
    this.#view = view;
    this.#isOutdated = false;
    this.#release();
  }

  draw() {
    this.#send(this.choices.draw);
  }

  /** @param {number} position */
  slot(position) {
    if (this.#sent?.move.reveal !== undefined) this.#nextReveals.push(position);
    else this.#send(this.choices.slots.get(position));
  }

  toggleDiscard() {
    if (!this.choices.canUseDiscard) return;
    this.viaDiscard = !this.viaDiscard;
    this.#table.changed();
  }

  async askForHint() {
    if (!this.canMove || this.#isAsking) return;
    const { gameId, token } = this.#access;
    const { signal, report, changed } = this.#table;
    const asked = this.#view;
    this.#isAsking = true;
    const answer = await call("SuggestMove", { gameId }, { token, signal }).catch(report);
    this.#isAsking = false;
    const isStillOpen = this.#view.version === asked.version || answer?.move.reveal !== undefined;
    const isLegal = this.#view.legalMoves.some((move) => JSON.stringify(move) === JSON.stringify(answer?.move));
    if (answer && isStillOpen && isLegal && this.canMove) this.hint = answer.move;
    changed();
  }

  /** @param {Move | undefined} move */
  async #send(move) {
    if (!move || this.#sent) return;
    const { gameId, token } = this.#access;
    const { signal, report, changed, answered } = this.#table;
    const sent = (this.#sent = { move, version: Infinity });
    this.hint = undefined;
    if (move.draw) this.viaDiscard = false;
    changed();
    // Every attempt has the same requestId, so the move is made once however often it is sent.
    const request = { gameId, move, requestId: randomId(), seenVersion: this.#view.version };
    const answer = await call("MakeMove", request, { token, signal }).catch(report);
    sent.version = answer ? answer.events[0].version : 0;
    if (answer) answered(answer);
    this.#release();
    changed();
  }

  /** Allows the next move once the table shows the one that was sent. */
  #release() {
    if (!this.#sent || this.#sent.version > this.#view.version) return;
    const { legalMoves } = this.#view;
    const [next, ...later] = this.#nextReveals.filter((position) =>
      legalMoves.some(({ reveal }) => reveal === position),
    );
    this.#sent = undefined;
    this.#nextReveals = later;
    if (next !== undefined) this.#send({ reveal: next });
  }
}
