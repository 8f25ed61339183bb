import type { DescMessage, DescMethodServerStreaming, DescMethodUnary, MessageShape } from "@bufbuild/protobuf";
import { SkyjoError } from "./errors.js";
import { refuseMisspelt } from "./requests.js";

// How often the server sends a heartbeat on an idle HTTP stream or session.
export const HEARTBEAT_MS = 15_000;

/** Ends a stream that was given up because it was not being read. Nothing has failed, and it can be resumed at once. */
export class FellBehind extends Error {}

/** Whether an attempt's signal has aborted because its time ran out. */
export function isLate(signal: AbortSignal): boolean {
  return signal.reason instanceof SkyjoError && signal.reason.status === "DEADLINE_EXCEEDED";
}

/** One attempt at a time, over gRPC or over HTTP. It fails with a SkyjoError, and disconnects when the signal aborts. */
export interface Transport {
  unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    request: MessageShape<I>,
    signal: AbortSignal,
  ): Promise<MessageShape<O>>;

  /** Resolves once the stream is open. The stream fails if its connection goes dead. */
  stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    request: MessageShape<I>,
    signal: AbortSignal,
  ): Promise<AsyncIterable<MessageShape<O>>>;

  /** Why an attempt got no answer in time, if the cause is likely on this side. */
  explainTimeout?(): string | undefined;

  close?(): void;
}

export interface ClientOptions {
  /** An API key, a read-only key, a seat token or a spectator token. */
  credential?: string | undefined;
  /** Sends moves, reads and game watches through one session: a gRPC stream, or over HTTP a WebSocket. */
  session?: boolean | undefined;
  /** The time for a call with all its retries, and for a watch to get back. Default 30,000. `Infinity` is for ever. */
  timeoutMs?: number;
  /** The time for one attempt, and for a ping reply or a heartbeat that is due. Default 10,000. */
  attemptTimeoutMs?: number;
  /** Called when a watch loses its stream and will try again. */
  onReconnecting?: ((error: SkyjoError) => void) | undefined;
  /** Called when that watch is back. */
  onReconnected?: (() => void) | undefined;
}

export interface Settings extends Pick<ClientOptions, "onReconnecting" | "onReconnected"> {
  credential: string;
  headers: Record<string, string>;
  session: boolean;
  timeoutMs: number;
  attemptTimeoutMs: number;
}

// A longer timer would fire at once.
const LONGEST_TIMER_MS = 2 ** 30;

export function readOptions(options: ClientOptions): Settings {
  refuseMisspelt(options, ["timeoutMs", "attemptTimeoutMs", "onReconnecting", "onReconnected"]);
  const { credential, timeoutMs = 30_000, attemptTimeoutMs = 10_000, onReconnecting, onReconnected } = options;
  const bearer = credential?.trim(); // one read from a file ends in a newline
  if (bearer && !/^[ -~]+$/.test(bearer))
    throw new TypeError("The credential holds a character that is not printable ASCII.");
  if (!(timeoutMs > 0 && attemptTimeoutMs > 0)) throw new RangeError("timeoutMs and attemptTimeoutMs must be above 0.");
  return {
    credential: bearer ?? "",
    headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
    session: options.session === true, // other code that shares the options may have a `session` of its own
    timeoutMs,
    attemptTimeoutMs: Math.min(attemptTimeoutMs, LONGEST_TIMER_MS),
    onReconnecting,
    onReconnected,
  };
}
