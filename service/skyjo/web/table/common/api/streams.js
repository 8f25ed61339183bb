// Two ways to read one connection of WatchGame. Each resolves when its connection ends.
/** @import {Update} from "./types.js" */
import { Refusal, send } from "./calls.js";
import { noteCall, SERVER } from "./requests.js";

/**
 * `hear` gets each message, and is called without one for a heartbeat.
 * @typedef {(fields: {gameId: string, afterVersion?: number}, token: string, hear: (update?: Update) => void,
 *   signal: AbortSignal) => Promise<void>} Reader
 */

/**
 * Reads the game as server-sent events. It uses `fetch` because an EventSource would need the token in the URL.
 * @type {Reader}
 */
export async function readEvents(fields, token, hear, signal) {
  const noteAnswer = noteCall("WatchGame", fields, { token });
  const response = await send("WatchGame", fields, { token }, signal, noteAnswer);
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    hear();
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const lines of blocks.map((block) => block.split("\n"))) {
      const data = lines.find((line) => line.startsWith("data: "));
      if (!data) continue;
      const message = JSON.parse(data.slice("data: ".length));
      noteAnswer(response.status, message);
      if (lines.includes("event: status")) throw new Refusal(message.error);
      hear(message);
    }
  }
}

/**
 * Reads the game in a session, which is a WebSocket.
 * @type {Reader}
 */
export function readSession(fields, token, hear, signal) {
  const socket = new WebSocket(`${SERVER.replace(/^http/, "ws")}v1/session`);
  return new Promise((resolve, reject) => {
    /** @param {MessageEvent<string>} message */
    function receive({ data }) {
      hear();
      for (const { watchGame, end } of JSON.parse(data).replies) {
        if (watchGame) hear(watchGame);
        else reject(new Refusal({ code: end.code, message: end.message, details: [end] }));
      }
    }
    const calls = [{ id: 1, credential: token, watchGame: fields }];
    socket.addEventListener("open", () => socket.send(JSON.stringify({ calls })), { signal });
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", () => resolve(), { signal });
    signal.addEventListener("abort", () => resolve(socket.close()));
  });
}
