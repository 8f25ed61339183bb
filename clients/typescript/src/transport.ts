import type { DescMessage, DescMethodServerStreaming, DescMethodUnary, MessageShape } from "@bufbuild/protobuf";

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

  close?(): void;
}

export interface ClientOptions {
  /** An API key, a seat token or a spectator token. */
  credential?: string | undefined;
  /** The time for a call with all its retries, and for a watch to get back after an outage. Default 30,000. */
  timeoutMs?: number;
  /** The time for one attempt, and for a ping reply or a heartbeat that is due. Default 10,000. */
  attemptTimeoutMs?: number;
}

export interface Settings {
  headers: Record<string, string>;
  timeoutMs: number;
  attemptTimeoutMs: number;
}

// A longer timer would fire at once.
const LONGEST_TIMER_MS = 2 ** 30;

export function readOptions({ credential, timeoutMs = 30_000, attemptTimeoutMs = 10_000 }: ClientOptions): Settings {
  const bearer = credential?.trim(); // one read from a file ends in a newline
  if (bearer && !/^[ -~]+$/.test(bearer))
    throw new TypeError("The credential holds a character that is not printable ASCII.");
  if (!(timeoutMs > 0 && attemptTimeoutMs > 0)) throw new RangeError("timeoutMs and attemptTimeoutMs must be above 0.");
  return {
    headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
    timeoutMs,
    attemptTimeoutMs: Math.min(attemptTimeoutMs, LONGEST_TIMER_MS),
  };
}
