/** The HTTP API, on `fetch`. The routes are read from the protos. */
import { create, fromJsonString, getOption, toJson } from "@bufbuild/protobuf";
import type { DescMessage, DescMethod, Message, MessageShape } from "@bufbuild/protobuf";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { goneSilent, invalidField, messageOf, SkyjoError, type Status } from "./errors.js";
import { http } from "./gen/google/api/annotations_pb.js";
import { GameService, type WatchGameRequest } from "./gen/skyjo/v1/game_service_pb.js";
import { HEARTBEAT_MS, type Settings, type Transport } from "./transport.js";

// For answers that come from a proxy, and not from the server.
const STATUS_OF_CODE: Record<number, Status> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "UNIMPLEMENTED",
  408: "UNAVAILABLE",
  413: "RESOURCE_EXHAUSTED",
  429: "UNAVAILABLE",
  501: "UNIMPLEMENTED",
};

// What a browser opens to one origin over HTTP/1.1. Further requests wait, unsent.
const BROWSER_CONNECTIONS = 6;
// The origin of each open watch, of every client in the page.
const openWatches = new Map<AbortSignal, string>();

export function httpTransport(baseUrl: string, { headers, attemptTimeoutMs }: Settings): Transport {
  const { origin } = new URL(baseUrl);

  async function send(method: DescMethod, request: Message, signal: AbortSignal): Promise<Response> {
    const { verb, path, body } = route(method, request);
    const init = { method: verb, body, signal, cache: "no-store" as const };
    const allHeaders = body ? { ...headers, "content-type": "application/json" } : headers;
    const response = await fetch(baseUrl + path, { ...init, headers: allHeaders }).catch(connectionFailed);
    if (!response.ok) throw errorFromBody(await response.text().catch(connectionFailed), response.status);
    return response;
  }

  const transport: Transport = {
    async unary(method, request, signal) {
      const response = await send(method, request, signal);
      return parse(method.output, await response.text().catch(connectionFailed));
    },

    async stream(method, request, signal) {
      const { status, body } = await send(method, request, signal);
      signal.throwIfAborted();
      openWatches.set(signal, origin);
      signal.addEventListener("abort", () => openWatches.delete(signal));
      async function* messages() {
        if (status === 204 || !body) {
          // The game is over and has no newer events. gRPC still sends the final view, so it is fetched here.
          const { gameId, playerId } = request as WatchGameRequest;
          const { getGame } = GameService.method;
          const pending = transport.unary(getGame, create(getGame.input, { gameId, playerId }), signal);
          const { game, presence } = await withTimeout(attemptTimeoutMs, pending);
          yield create<DescMessage>(method.output, { game, presence }) as MessageShape<typeof method.output>;
          return;
        }
        for await (const { event, data } of serverSentEvents(body, HEARTBEAT_MS + attemptTimeoutMs)) {
          if (event === "status") throw errorFromBody(data, status);
          if (!event) yield parse(method.output, data);
        }
      }
      return messages();
    },

    explainTimeout() {
      const watches = [...openWatches.values()].filter((each) => each === origin).length;
      const isBrowser = "location" in globalThis;
      // More than that many can be open only over HTTP/2.
      if (!isBrowser || watches !== BROWSER_CONNECTIONS) return undefined;
      return (
        "No answer came in time, probably because the browser never sent the request: over HTTP/1.1 it opens six " +
        "connections to a server, and this page's watches hold them all. Keep at most five open, use HTTP/2, or " +
        "connect with { session: true }: a session has no such limit."
      );
    },
  };
  return transport;
}

function route(method: DescMethod, request: Message): { verb: string; path: string; body?: string } {
  const rule = getOption(method, http);
  const fields = toJson(method.input, request) as Record<string, string>;
  const path = (rule.pattern.value as string).replace("{game_id}", () => {
    const { gameId = "" } = fields;
    delete fields.gameId;
    // An id such as ".." or "a/events" would lead to another route.
    if (/^[A-Za-z0-9][\w.-]*$/.test(gameId)) return gameId;
    throw invalidField("game_id", "game_id must be 1 to 128 of A-Z a-z 0-9 . _ -, starting with a letter or digit.");
  });
  const verb = String(rule.pattern.case).toUpperCase();
  if (rule.body) return { verb, path, body: JSON.stringify(fields) };
  const query = new URLSearchParams(fields).toString();
  return { verb, path: query ? `${path}?${query}` : path };
}

async function* serverSentEvents(
  body: ReadableStream<Uint8Array>,
  silenceMs: number,
): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const decoder = new TextDecoder();
  const reader = body.getReader();
  for (;;) {
    const { done, value } = await withTimeout(silenceMs, reader.read().catch(connectionFailed));
    if (done) return;
    parser.feed(decoder.decode(value, { stream: true }));
    yield* events.splice(0);
  }
}

function withTimeout<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(goneSilent());
    }, ms);
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
    });
  });
}

function parse<O extends DescMessage>(schema: O, json: string): MessageShape<O> {
  try {
    return fromJsonString(schema, json, { ignoreUnknownFields: true });
  } catch (cause) {
    // A proxy that gives no length can end an answer early, with no error.
    if (/^(\{|$)/.test(json) && !isJson(json))
      throw new SkyjoError("UNAVAILABLE", "The answer was cut short.", { cause });
    throw new SkyjoError("INTERNAL", `The answer is not a ${schema.name}. Is this a Skyjo server?`, { cause });
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

interface ErrorBody {
  error: {
    status: Status;
    message: string;
    details: { reason?: string; metadata?: Record<string, string>; retryDelay?: string }[];
  };
}

function errorFromBody(text: string, code: number): SkyjoError {
  try {
    const { status, message, details } = (JSON.parse(text) as ErrorBody).error;
    const info = details.find((detail) => detail.reason);
    const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
    const retryAfterMs = delay === undefined ? undefined : Math.round(1000 * parseFloat(delay));
    return new SkyjoError(status, message, { reason: info?.reason, metadata: info?.metadata, retryAfterMs });
  } catch {
    const status = STATUS_OF_CODE[code] ?? (code >= 500 ? "UNAVAILABLE" : "UNKNOWN");
    return new SkyjoError(status, `HTTP ${String(code)}, and not from the Skyjo server.`);
  }
}

function connectionFailed(cause: unknown): never {
  const why = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
  const message = `The connection failed (${why}). In a browser, so does a page that is not in SKYJO_CORS_ORIGINS.`;
  throw new SkyjoError("UNAVAILABLE", message, { cause });
}
