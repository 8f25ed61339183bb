/** What is sent again, how soon, and for how long. */
import { SkyjoError } from "./errors.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
// With less time left, another attempt would time out and hide the last real error.
const SHORTEST_ATTEMPT_MS = 250;

/** The attempts of one call, or of a watch during one outage. */
export class Retries {
  readonly #deadline: number;
  readonly #isRepeatable: boolean;
  #backoff = FIRST_PAUSE_MS;

  /** `isRepeatable` says whether the call may be sent again when its outcome is unknown. */
  constructor(timeoutMs: number, isRepeatable: boolean) {
    this.#deadline = performance.now() + timeoutMs;
    this.#isRepeatable = isRepeatable;
  }

  get timeLeft(): number {
    return this.#deadline - performance.now();
  }

  /** How long to wait before the next attempt. Throws the error if there is to be none. */
  pauseAfter(error: unknown): number {
    if (!(error instanceof SkyjoError)) throw error;
    const pause = (error.retryAfterMs ?? 0) + this.#backoff * (0.5 + Math.random() / 2);
    this.#backoff = Math.min(2 * this.#backoff, LONGEST_PAUSE_MS);
    const changedNothing = error.status === "RESOURCE_EXHAUSTED" && error.retryAfterMs !== undefined;
    const isSafe = changedNothing || (this.#isRepeatable && outcomeIsUnknown(error));
    if (!isSafe || pause + SHORTEST_ATTEMPT_MS > this.timeLeft) throw error;
    return pause;
  }
}

function outcomeIsUnknown({ status, reason, message }: SkyjoError): boolean {
  // Node has dozens of codes for a certificate that it does not trust, and this word in their messages.
  if (status === "UNAVAILABLE") return reason !== "" || !message.includes("certificate");
  return status === "DEADLINE_EXCEEDED";
}
