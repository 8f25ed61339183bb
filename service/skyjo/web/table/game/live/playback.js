// Updates arrive from the stream and as answers to moves. Here each version is shown once, in order.
/** @import {GameEvent, GameView, Presence, Update} from "../../common/api/types.js" */

// A page that is further behind than this many events skips to the present.
const LONGEST_BACKLOG = 150;

/**
 * @param {number} version The one that is displayed.
 * @param {object} stage
 * @param {(view: GameView, presence?: Presence) => void} stage.arrived A view has arrived, maybe of the same version.
 * @param {(event: GameEvent, pace: number) => Promise<void>} stage.showEvent
 * @param {(event: GameEvent) => void} stage.skipEvent
 * @param {(view: GameView) => void} stage.settle The events have led to this view.
 * @param {AbortSignal} signal
 */
export function playback(version, stage, signal) {
  let lastVersion = version;
  /** @type {Update[]} */
  const queue = [];
  let isPlaying = false;

  /** @param {Update} update */
  function receive({ game, events, presence }) {
    const newEvents = events.filter((event) => event.version > lastVersion);
    const through = game?.version ?? events.at(-1)?.version ?? 0;
    if (game && through >= lastVersion) stage.arrived(game, presence);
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
        if (!game || backlog > LONGEST_BACKLOG) stage.skipEvent(event);
        else await stage.showEvent(event, Math.max(0.25, 1 - behind / 8));
      }
      if (game && !signal.aborted) stage.settle(game);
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
