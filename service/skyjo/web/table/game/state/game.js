// What the page knows of the game that it has open, and its calls about it.
/** @import {Access} from "../../common/api/links.js" */
/** @import {Rpc} from "../../common/api/requests.js" */
/** @import {GameView, Presence, RoundResult} from "../../common/api/types.js" */
import { call } from "../../common/api/calls.js";
import { forgetGame, savedGame, saveGame } from "../../common/api/saved-games.js";
import { callAsHost } from "../../common/widgets/hosting.js";
import { report } from "../../common/widgets/notices.js";
import { eventsAfter } from "./history.js";
import { findPlayer } from "./scene.js";

/** One game as the viewer sees it. The parts of the screen share it, and `follow` its changes. */
export class Game {
  /** The rounds whose count the page has seen, by their number. @type {Map<number, RoundResult>} */
  results = new Map();
  /** Undefined in a game without presence. @type {string[] | undefined} */
  connectedIds;
  #changes = new EventTarget();

  /**
   * @param {Access} access
   * @param {GameView} view
   * @param {AbortSignal} signal
   */
  constructor(access, view, signal) {
    this.access = access;
    this.view = view;
    this.signal = signal;
    this.invitations = savedGame(access)?.invitations ?? [];
    saveGame(access, { names: view.players.map((player) => player.displayName), isNew: false });
    this.setView(view);
  }

  get viewer() {
    return findPlayer(this.view.players, this.view.viewerId);
  }

  /** The people who still have a seat. One who is away counts, though a bot plays for them. */
  get people() {
    return this.view.players.filter(({ bot, away }) => away || !bot);
  }

  /** Whether the viewer has the links to hand out, and so is offered the host's buttons. */
  get isHost() {
    return this.invitations.length > 0;
  }

  /**
   * Renders now, and after each change.
   * @param {AbortSignal} signal
   * @param {() => void} render
   */
  follow(signal, render) {
    this.#changes.addEventListener("change", render, { signal });
    render();
  }

  /** @param {GameView} view */
  setView(view) {
    this.view = view;
    if (view.lastRound) this.results.set(view.lastRound.round, view.lastRound);
    if (view.outcome) forgetGame(this.access);
    this.#changed();
  }

  /** @param {Presence} [presence] */
  setPresence(presence) {
    if (!presence) return;
    // The viewer is here, even if their own watch has yet to open.
    this.connectedIds = [...presence.connectedIds, this.view.viewerId];
    this.#changed();
  }

  /** Reads the counts that the page has missed. */
  async loadResults() {
    if (this.view.players[0].roundScores.every((_, index) => this.results.has(index + 1))) return;
    for (const { roundScored } of await eventsAfter(this, 0)) {
      if (roundScored) this.results.set(roundScored.round, roundScored);
    }
    this.#changed();
  }

  /**
   * Makes a call about this game with the viewer's token.
   * @template {Rpc} R
   * @param {R} rpc
   * @param {object} [fields]
   * @param {{signal?: AbortSignal, isShown?: boolean}} [options]
   */
  call(rpc, fields, options) {
    const { gameId, token } = this.access;
    return call(rpc, { gameId, ...fields }, { token, signal: this.signal, ...options });
  }

  /**
   * Makes a call about this game as its host.
   * @template {Rpc} R
   * @param {R} rpc
   * @param {object} [fields]
   * @param {{isShown?: boolean}} [options]
   */
  callAsHost(rpc, fields, options) {
    return callAsHost(rpc, { gameId: this.access.gameId, ...fields }, { signal: this.signal, ...options });
  }

  /** @param {boolean} away */
  setAway(away) {
    this.call("SetAway", { away }).catch(report);
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.callAsHost("SetPaused", { paused }).catch(report);
  }

  /**
   * Gets the token for someone's link, and saves it.
   * @param {string} playerId Empty for the spectators.
   * @param {boolean} rotate Withdraws the link that they have.
   */
  async invite(playerId, rotate) {
    const { token } = await this.callAsHost("IssueToken", { playerId, rotate });
    this.invitations = [...this.invitations.filter((old) => old.playerId !== playerId), { playerId, token }];
    if (!this.view.outcome) saveGame(this.access, { invitations: this.invitations });
    this.#changed();
    return token;
  }

  /** Gets every link, for a host who is at another browser than the one that dealt. */
  async inviteEveryone() {
    for (const playerId of [...this.people.map((player) => player.playerId), ""]) await this.invite(playerId, false);
  }

  #changed() {
    this.#changes.dispatchEvent(new Event("change"));
  }
}
