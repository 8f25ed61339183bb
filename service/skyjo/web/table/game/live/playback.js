// Shows each version of a game once and in order, whether it came by the stream or as the answer to a move.
/** @import {GameEvent, GameView, Presence, Update} from "../../common/api/types.js" */

// A page that is further behind than this many events skips to the present.
const LONGEST_BACKLOG = 150;

/**
 * Makes the queue that takes updates, and hands their events to a listener one at a time. It hurries when it is behind.
 * @param {number} version The one that is displayed.
 * @param {object} listener
 * @param {(view: GameView, presence?: Presence) => void} listener.arrived A view has come, maybe of the same version.
 * @param {(event: GameEvent, pace: number) => Promise<void>} listener.showEvent
 * @param {(event: GameEvent) => void} listener.skipEvent
 * @param {(view: GameView) => void} listener.settle The events have led to this view.
 * @param {AbortSignal} signal
 */
export function playback(version, listener, signal) {
  let lastVersion = version;
  /** @type {Update[]} */
  const queue = [];
  let isPlaying = false;

  /** @param {Update} update */
  function receive({ game, events, presence }) {
    const newEvents = events.filter((event) => event.version > lastVersion);
    const through = game?.version ?? events.at(-1)?.version ?? 0;
    if (game && through >= lastVersion) listener.arrived(game, presence);
    if (through <= lastVersion) return;
    lastVersion = through;
    queue.push({ game, events: newEvents });
    if (!isPlaying) play();
  }

  async function play() {
    isPlaying = true;
    for (let update = queue.shift(); update && !signal.aborted; update = queue.shift()) {
      const { game, events } = update;
      const backlog = queue.reduce((count, later) => count + later.events.length, events.length);
      for (const event of events) {
        const behind = lastVersion - event.version;
        if (signal.aborted) break;
        if (!game || backlog > LONGEST_BACKLOG) listener.skipEvent(event);
        else await listener.showEvent(event, Math.max(0.25, 1 - behind / 8));
      }
      if (game && !signal.aborted) listener.settle(game);
    }
    isPlaying = false;
  }

  return {
    receive,
    /** A move's answer is used only if it is the very next version. @param {Update & {game: GameView}} answer */
    receiveAnswer(answer) {
      if (answer.game.version === lastVersion + 1) receive(answer);
    },
    /** Accepts the next update even if its version is an earlier one. */
    rewind() {
      lastVersion = 0;
      queue.length = 0;
    },
  };
}
