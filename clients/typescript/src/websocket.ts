/** Sessions over the WebSocket of the HTTP API. */
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { messageOf, sessionEnded, SkyjoError } from "./errors.js";
import { OpenSessionRequestSchema, OpenSessionResponseSchema } from "./gen/skyjo/v1/session_service_pb.js";
import type { Link } from "./session.js";

// An open WebSocket keeps Node running, and has no `unref`. This is long enough for the next of a series of calls.
const IDLE_OUTSIDE_A_BROWSER_MS = 250;

export function webSocketLink(baseUrl: string): Link {
  if (!("WebSocket" in globalThis)) {
    throw new TypeError("A session over HTTP needs a global WebSocket, which Node has from version 22. Or use gRPC.");
  }
  const url = `${baseUrl.replace(/^http/i, "ws")}/v1/session`;

  return {
    idleMs: "location" in globalThis ? undefined : IDLE_OUTSIDE_A_BROWSER_MS,

    carry: (requests, receive, signal) =>
      new Promise((_, reject) => {
        const socket = open(url);
        let hasOpened = false;

        async function send() {
          for await (const request of requests) socket.send(toBinary(OpenSessionRequestSchema, request));
        }

        socket.binaryType = "arraybuffer";
        socket.onopen = () => {
          hasOpened = true;
          send().catch((cause: unknown) => {
            reject(new SkyjoError("UNAVAILABLE", `The connection failed (${messageOf(cause)}).`, { cause }));
          });
        };
        socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
          try {
            receive(fromBinary(OpenSessionResponseSchema, new Uint8Array(data)));
          } catch (cause) {
            reject(new SkyjoError("INTERNAL", "The answer is not a session's. Is this a Skyjo server?", { cause }));
          }
        };
        // Node may send no `close` after a handshake that failed.
        socket.onerror = () => {
          reject(hasOpened ? new SkyjoError("UNAVAILABLE", "The connection failed.") : notOpened());
        };
        socket.onclose = ({ code, reason }) => {
          const message = `The session has ended (${`${String(code)} ${reason}`.trim()}).`;
          reject(hasOpened ? sessionEnded(message, reason) : notOpened());
        };
        signal.addEventListener("abort", () => {
          socket.close();
        });
      }),
  };
}

/** A browser refuses at once, for one, a ws:// URL in a page that came over HTTPS. */
function open(url: string): WebSocket {
  try {
    return new WebSocket(url, "skyjo.proto");
  } catch (cause) {
    throw new SkyjoError("UNAVAILABLE", `The session could not be opened (${messageOf(cause)}).`, { cause });
  }
}

function notOpened(): SkyjoError {
  return new SkyjoError(
    "UNAVAILABLE",
    "The session could not be opened, and a WebSocket does not tell why. The server may be out of reach. " +
      "Or the page is not in SKYJO_CORS_ORIGINS, a proxy does not pass WebSockets on, or TLS failed.",
  );
}
