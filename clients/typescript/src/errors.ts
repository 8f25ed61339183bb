/** The name of a gRPC status, over HTTP too. */
export type Status = (typeof STATUSES)[number];

// In the order of their numbers.
export const STATUSES = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

interface Details {
  reason?: string;
  metadata?: Record<string, string>;
  retryAfterMs?: number;
  cause?: unknown;
}

/** A call that was refused, or that got no answer in time. `message` is for people. */
export class SkyjoError extends Error {
  override readonly name = "SkyjoError";
  readonly status: Status;
  /** For programs, such as "NOT_YOUR_TURN". Empty if the server did not answer. */
  readonly reason: string;
  readonly metadata: Record<string, string>;
  /** The pause that the server asked for. */
  readonly retryAfterMs: number | undefined;

  constructor(status: Status, message: string, { reason = "", metadata = {}, retryAfterMs, cause }: Details = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.status = status;
    this.reason = reason;
    this.metadata = metadata;
    this.retryAfterMs = retryAfterMs;
  }
}

export function invalidField(field: string, message: string): SkyjoError {
  return new SkyjoError("INVALID_ARGUMENT", message, { reason: "INVALID_FIELD", metadata: { field } });
}

export function goneSilent(): SkyjoError {
  return new SkyjoError("UNAVAILABLE", "The connection has gone silent.");
}

/** To a call in a session, the session's end is a lost connection. Only a shutdown is also the call's own reason. */
export function sessionEnded(message: string, reason: string): SkyjoError {
  return new SkyjoError("UNAVAILABLE", message, reason === "SHUTTING_DOWN" ? { reason } : {});
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
