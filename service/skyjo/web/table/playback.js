// Updates arrive from the stream and as answers to moves. Here each version is shown once, in order.
/** @import {GameEvent, GameView, Update} from "./types.js" */

// A page that is further behind than this many events skips to the present.
const LONGEST_BACKLOG = 150;

/**
 * @param {number} version The one on show.
 * @param {object} stage
 * @param {(view: GameView) => void} stage.expect A newer view has arrived.
 * @param {(event: GameEvent, pace: number) => Promise<void>} stage.perform
 * @param {(view: GameView) => void} stage.settle The events have led to this view.
 * @param {AbortSignal} signal
 */
export function playback(version, stage, signal) {
  let heard = version;
  /** @type {Update[]} */
  const queue = [];
  let isPlaying = false;

  /** @param {Update} update */
  function hear({ game, events }) {
    const news = events.filter((event) => event.version > heard);
    const through = game?.version ?? events.at(-1)?.version ?? 0;
    if (through <= heard) return;
    heard = through;
    if (game) stage.expect(game);
    queue.push({ game, events: news });
    if (!isPlaying) play();
  }

  async function play() {
    isPlaying = true;
    for (let update = queue.shift(); update && !signal.aborted; update = queue.shift()) {
      const { game, events } = update;
      const backlog = queue.reduce((count, later) => count + later.events.length, events.length);
      for (const event of game && backlog <= LONGEST_BACKLOG ? events : []) {
        const behind = heard - event.version;
        if (!signal.aborted) await stage.perform(event, Math.max(0.25, 1 - behind / 8));
      }
      if (game && !signal.aborted) stage.settle(game);
    }
    isPlaying = false;
  }

  return {
    hear,
    /** An answer may overtake the stream, but not leave a gap. @param {Required<Update>} answer */
    hearAnswer(answer) {
      if (answer.game.version === heard + 1) hear(answer);
    },
    /** Whatever comes next is the present, even if its version is an earlier one. */
    rewind() {
      heard = 0;
      queue.length = 0;
    },
  };
}
