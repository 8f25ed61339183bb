/** gRPC, on Node's HTTP/2. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { sessionEnded, SkyjoError, STATUSES } from "./errors.js";
import { ErrorInfoSchema, RetryInfoSchema } from "./gen/google/rpc/error_details_pb.js";
import { SessionService } from "./gen/skyjo/v1/session_service_pb.js";
import { BackgroundSessionManager, SessionManager } from "./keepalive.js";
import type { Link } from "./session.js";
import { isLate, type Settings, type Transport } from "./transport.js";

// A broken connection's code depends on when it broke. The server's own errors have a reason.
const BROKEN_CONNECTION = [Code.Aborted, Code.Canceled, Code.Internal, Code.InvalidArgument, Code.Unknown];

export function grpcTransport(baseUrl: string, ca: string | Buffer | undefined, settings: Settings): Transport {
  const { headers, attemptTimeoutMs } = settings;
  const sessionManager = new SessionManager(baseUrl, attemptTimeoutMs, ca);
  const grpc = createGrpcTransport({ baseUrl, sessionManager });

  /** Connecting has no time limit of its own, and every later attempt would wait for a handshake that is stuck. */
  function dropStuckHandshake(signal: AbortSignal): AbortSignal {
    signal.addEventListener("abort", () => {
      if (isLate(signal) && sessionManager.state() === "connecting") sessionManager.abort();
    });
    return signal;
  }

  return {
    async unary(method, request, signal) {
      const fields = request as MessageInitShape<typeof method.input>;
      return (await grpc.unary(method, dropStuckHandshake(signal), undefined, headers, fields).catch(fail)).message;
    },

    async stream(method, request, signal) {
      const fields = only(request as MessageInitShape<typeof method.input>);
      const response = await grpc.stream(method, dropStuckHandshake(signal), undefined, headers, fields).catch(fail);
      const messages = response.message[Symbol.asyncIterator]();
      return { [Symbol.asyncIterator]: () => ({ next: () => messages.next().catch(fail) }) };
    },

    close() {
      sessionManager.abort();
    },
  };
}

/** Each session has a connection of its own, so that the other calls keep Node running and an idle session does not. */
export function grpcLink(baseUrl: string, ca: string | Buffer | undefined, settings: Settings): Link {
  return {
    async carry(requests, receive, signal) {
      const sessionManager = new BackgroundSessionManager(baseUrl, settings.attemptTimeoutMs, ca);
      const grpc = createGrpcTransport({ baseUrl, sessionManager });
      try {
        const { openSession } = SessionService.method;
        const { message } = await grpc.stream(openSession, signal, undefined, settings.headers, requests);
        for await (const response of message) receive(response);
      } catch (cause) {
        const error = errorOf(cause);
        if (error.reason) throw sessionEnded(error.message, error.reason);
        if (error.status !== "UNIMPLEMENTED") throw error;
        const message = "The server has no sessions. They need release 1.1, and a proxy that passes SessionService on.";
        throw new SkyjoError(error.status, message, { cause });
      } finally {
        sessionManager.abort();
      }
    },
  };
}

async function* only<T>(item: T): AsyncGenerator<T> {
  yield await Promise.resolve(item);
}

function fail(cause: unknown): never {
  throw errorOf(cause);
}

function errorOf(cause: unknown): SkyjoError {
  const error = ConnectError.from(cause);
  const [info] = error.findDetails(ErrorInfoSchema);
  const delay = error.findDetails(RetryInfoSchema)[0]?.retryDelay;
  const status = !info && BROKEN_CONNECTION.includes(error.code) ? "UNAVAILABLE" : STATUSES[error.code];
  return new SkyjoError(status, error.rawMessage || "The connection failed.", {
    reason: info?.reason,
    metadata: info?.metadata,
    retryAfterMs: delay && durationMs(delay),
    cause: info ? undefined : cause,
  });
}
