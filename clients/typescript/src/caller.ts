/** Makes attempts until one works, for calls and for streams. */
import type {
  DescMessage,
  DescMethodServerStreaming,
  DescMethodUnary,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import { SkyjoError } from "./errors.js";
import { checkedCopy } from "./requests.js";
import { Retries } from "./retries.js";
import { FellBehind, type Settings, type Transport } from "./transport.js";

export interface CallOptions {
  /** Cancels the call or the watch, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}

// A quiet stream works once it has stayed open this long. Opening proves nothing: a refused stream may open too.
const HEALTHY_AFTER_MS = 1000;

export class Caller {
  readonly #transport: Transport;
  readonly #settings: Settings;
  readonly #activeSteps = new Set<Step>();
  #isClosed = false;

  constructor(transport: Transport, settings: Settings) {
    this.#transport = transport;
    this.#settings = settings;
  }

  async call<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    fields: MessageInitShape<I>,
    { signal }: CallOptions = {},
    isRepeatable = true,
  ): Promise<MessageShape<O>> {
    const request = checkedCopy(method.input, fields);
    const retries = new Retries(this.#settings.timeoutMs, isRepeatable);
    for (;;) {
      const attempt = this.#begin(signal);
      let pause: number;
      try {
        const timeoutMs = Math.min(this.#settings.attemptTimeoutMs, retries.timeLeft);
        return await attempt.wait(this.#transport.unary(method, request, attempt.signal), timeoutMs);
      } catch (error) {
        signal?.throwIfAborted();
        pause = retries.pauseAfter(error);
      } finally {
        attempt.end();
      }
      await this.#pause(pause, signal);
    }
  }

  /** Never ends by itself: after each stream, it opens another from `position()`. */
  async *follow<I extends DescMessage, O extends DescMessage>(
    method: DescMethodServerStreaming<I, O>,
    position: () => MessageInitShape<I>,
    { signal }: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, never> {
    const { timeoutMs, attemptTimeoutMs, onReconnecting, onReconnected } = this.#settings;
    // A watch may last for ever, so its retry timeout restarts whenever a stream has worked.
    let outage: Retries | undefined;
    const endOutage = () => {
      if (!outage) return;
      outage = undefined;
      onReconnected?.();
    };
    for (;;) {
      const request = checkedCopy(method.input, position());
      const attempt = this.#begin(signal);
      let healthyTimer: ReturnType<typeof setTimeout> | undefined;
      let pause: number;
      try {
        const opening = this.#transport.stream(method, request, attempt.signal);
        const messages = (await attempt.wait(opening, attemptTimeoutMs))[Symbol.asyncIterator]();
        healthyTimer = setTimeout(endOutage, HEALTHY_AFTER_MS);
        for (;;) {
          const next = await attempt.wait(messages.next());
          if (next.done) throw new SkyjoError("UNAVAILABLE", "The stream ended before its last message.");
          endOutage();
          yield next.value;
        }
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof FellBehind) continue;
        const isNew = !outage;
        outage ??= new Retries(timeoutMs, true);
        pause = outage.pauseAfter(error);
        if (isNew) onReconnecting?.(error as SkyjoError);
      } finally {
        clearTimeout(healthyTimer);
        attempt.end();
      }
      await this.#pause(pause, signal);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const step of this.#activeSteps) step.end(clientClosed());
    this.#transport.close?.();
  }

  #begin(signal: AbortSignal | undefined): Step {
    signal?.throwIfAborted();
    if (this.#isClosed) throw clientClosed();
    const step = new Step(signal, this.#transport);
    this.#activeSteps.add(step);
    step.signal.addEventListener("abort", () => this.#activeSteps.delete(step));
    return step;
  }

  async #pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
    const step = this.#begin(signal);
    const timer = setTimeout(() => {
      step.end();
    }, ms);
    await new Promise((resolve) => {
      step.signal.addEventListener("abort", resolve);
    });
    clearTimeout(timer);
  }
}

/** An attempt or a pause. It is cut short by the user's signal, by a deadline or by closing the client. */
class Step {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #transport: Transport;

  constructor(outer: AbortSignal | undefined, transport: Transport) {
    this.#transport = transport;
    outer?.addEventListener(
      "abort",
      () => {
        this.end(outer.reason);
      },
      { signal: this.signal },
    );
  }

  end(reason?: unknown): void {
    this.#controller.abort(reason);
  }

  /** Rejects on abort even if `work` ignores the signal, as it does while it is still connecting. */
  async wait<T>(work: Promise<T>, timeoutMs?: number): Promise<T> {
    let stop = () => {};
    const stopped = new Promise<never>((_, reject) => {
      stop = () => {
        reject(this.signal.reason as Error);
      };
    });
    const expire = () => {
      const message = this.#transport.explainTimeout?.() ?? "The server did not answer in time.";
      this.end(new SkyjoError("DEADLINE_EXCEEDED", message));
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
    if (this.signal.aborted) stop();
    this.signal.addEventListener("abort", stop);
    try {
      return await Promise.race([stopped, work]);
    } catch (error) {
      throw this.signal.aborted ? this.signal.reason : error;
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener("abort", stop);
    }
  }
}

function clientClosed(): SkyjoError {
  return new SkyjoError("CANCELLED", "The client is closed.");
}
