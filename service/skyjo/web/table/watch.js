// Following a game. The events are read with fetch: unlike EventSource, it keeps the token out of the URL.
/** @import {Update} from "./types.js" */
/** @import {Access} from "./links.js" */
import { pauseOrGiveUp, Refusal, send } from "./api.js";
import { noteCall } from "./requests.js";

// The server sends a comment every 15 s, so a stream that is silent for longer is broken.
const SILENCE_MS = 40_000;
// A browser has six connections to a server. A hidden tab polls, to leave them free for other tabs.
const HIDDEN_PAUSE_MS = 3000;

/**
 * Resolves when the game is over. Every event is delivered once, even across reconnections.
 * @param {Access} access
 * @param {number} version The last one that the listener knows.
 * @param {{receive: (update: Update) => void, rewind: () => void}} listener `rewind`: the store has lost versions.
 * @param {AbortSignal} signal
 */
export async function watch({ gameId, token }, version, listener, signal) {
  /** @type {number | undefined} */
  let afterVersion = version;
  let failures = 0;
  for (;;) {
    try {
      for await (const update of updates({ gameId, afterVersion }, token, signal)) {
        failures = 0;
        afterVersion = update.game?.version ?? update.events.at(-1)?.version;
        listener.receive(update);
        if (update.game?.outcome) return;
        if (update.game && document.hidden) break;
      }
      if (!document.hidden) throw new Error("The stream ended before the game.");
      await visibleOrTimeout();
    } catch (error) {
      if (error instanceof Refusal && error.reason === "VERSION_AHEAD") {
        afterVersion = undefined;
        listener.rewind();
      } else await pauseOrGiveUp(error, failures++, signal);
    }
  }
}

function visibleOrTimeout() {
  return new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { signal: AbortSignal.timeout(HIDDEN_PAUSE_MS) });
    setTimeout(resolve, HIDDEN_PAUSE_MS);
  });
}

/**
 * The messages of one connection. It ends when the tab is hidden.
 * @param {{gameId: string, afterVersion?: number}} fields
 * @param {string} token
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Update>}
 */
async function* updates(fields, token, signal) {
  const disconnect = new AbortController();
  const open = AbortSignal.any([signal, disconnect.signal]);
  let silence = setTimeout(() => disconnect.abort(), SILENCE_MS);
  try {
    const noteAnswer = noteCall("WatchGame", fields, { token });
    const response = await send("WatchGame", fields, { token }, open, noteAnswer);
    if (!response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    document.addEventListener("visibilitychange", () => document.hidden && reader.cancel(), { signal: open });
    let unread = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(() => disconnect.abort(), SILENCE_MS);
      const blocks = (unread + chunk.value).split("\n\n");
      unread = blocks.pop() ?? "";
      for (const lines of blocks.map((block) => block.split("\n"))) {
        const data = lines.find((line) => line.startsWith("data: "));
        if (!data) continue;
        const message = JSON.parse(data.slice("data: ".length));
        noteAnswer(response.status, message);
        if (lines.includes("event: status")) throw new Refusal(message.error);
        yield message;
      }
    }
  } finally {
    clearTimeout(silence);
    disconnect.abort();
  }
}
