// Following a game, over as many connections as it takes.
// A browser has six HTTP connections to a server, and a stream holds one. So a hidden tab moves to a session, which
// holds none and keeps its player connected. It polls if a proxy lets no WebSocket through.
/** @import {Access} from "./links.js" */
/** @import {Update} from "./types.js" */
import { childOf } from "../browser/abort.js";
import { awaitAnswer, backOff, isRefusal, Refusal } from "./calls.js";
import { readEvents, readSession } from "./streams.js";

// The server sends a heartbeat every 15 s, so a connection that is silent for longer is broken.
const SILENCE_MS = 40_000;
const POLL_MS = 3000;
const RETRY_SESSION_MS = 5000;

/**
 * Hands each update of a game to a listener, and resolves when the game is over. Every event is delivered once, even
 * across reconnections.
 * @param {Access} access
 * @param {number} version The last one that the listener knows.
 * @param {{receive: (update: Update) => void, rewind: () => void}} listener
 *   `rewind` is called if the server has lost versions that the listener knows.
 * @param {AbortSignal} signal
 */
export async function watch({ gameId, token }, version, listener, signal) {
  /** @type {number | undefined} */
  let afterVersion = version;
  let [failures, isOver, pollsUntil] = [0, false, 0];
  /** @type {(() => void) | undefined} */
  let stopWaiting;
  signal.addEventListener("abort", () => stopWaiting?.());

  /** Resolves if the page has ended the connection, and throws if anything else has. */
  async function connect() {
    const connection = childOf(signal);
    const polls = document.hidden && Date.now() < pollsUntil;
    const usesSession = document.hidden && !polls;
    let [lastHeard, hasUpdate, isDone] = [Date.now(), false, false];
    const watchdog = setInterval(() => Date.now() - lastHeard > SILENCE_MS && connection.abort(), 1000);

    function finish() {
      isDone = true;
      connection.abort();
    }

    /** @param {Update} [update] */
    function hear(update) {
      lastHeard = Date.now();
      if (!update || isDone) return;
      stopWaiting?.();
      [stopWaiting, failures, hasUpdate] = [undefined, 0, true];
      afterVersion = update.game?.version ?? update.events.at(-1)?.version;
      isOver = Boolean(update.game?.outcome);
      listener.receive(update);
      if (isOver || (polls && update.game)) finish();
    }

    document.addEventListener("visibilitychange", finish, { signal: connection.signal });
    try {
      await (usesSession ? readSession : readEvents)({ gameId, afterVersion }, token, hear, connection.signal);
      throw new Error("The stream ended before the game.");
    } catch (error) {
      if (isDone) return polls && !isOver ? visibleOrTimeout(signal) : undefined;
      // A session that never opened may have met a proxy that blocks it, or only a restart.
      pollsUntil = usesSession && !hasUpdate ? Date.now() + RETRY_SESSION_MS : 0;
      throw error;
    } finally {
      clearInterval(watchdog);
      connection.abort();
    }
  }

  while (!isOver) {
    signal.throwIfAborted();
    stopWaiting ??= awaitAnswer();
    try {
      await connect();
    } catch (error) {
      if (isRefusal(error, "VERSION_AHEAD")) {
        afterVersion = undefined;
        listener.rewind();
      } else if (isFinal(error)) throw error;
      else await backOff(error, failures++, signal);
    }
  }
}

/**
 * Whether an error ends the watch. The game was there a moment ago, so a proxy's error or an internal one does not.
 * @param {unknown} error
 */
function isFinal(error) {
  return error instanceof Refusal && error.isFinal && error.reason && error.reason !== "INTERNAL";
}

/** @param {AbortSignal} signal */
async function visibleOrTimeout(signal) {
  if (!document.hidden) return;
  const wait = childOf(signal);
  await new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { signal: wait.signal });
    setTimeout(resolve, POLL_MS);
  });
  wait.abort();
}
