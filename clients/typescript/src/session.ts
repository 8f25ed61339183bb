/** The calls of one session, over gRPC or over a WebSocket. */
import { create, type Message, toBinary } from "@bufbuild/protobuf";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { goneSilent, SkyjoError, STATUSES } from "./errors.js";
import type { Call, OpenSessionRequest, OpenSessionResponse, Reply } from "./gen/skyjo/v1/session_service_pb.js";
import { CallSchema, OpenSessionRequestSchema } from "./gen/skyjo/v1/session_service_pb.js";
import { Inbox } from "./inbox.js";
import { FellBehind, HEARTBEAT_MS, isLate, type Settings } from "./transport.js";

const MAX_MESSAGE_BYTES = 64 * 1024;
const MAX_QUEUED_UPDATES = 32;
// A client may be dropped without being closed, and its session must not stay for ever.
const MAX_IDLE_HEARTBEATS = 4;

/** A way to reach the server's sessions. */
export interface Link {
  /** Carries one session until it ends, or fails with a SkyjoError, or the signal aborts. */
  carry(
    requests: AsyncIterable<OpenSessionRequest>,
    receive: (response: OpenSessionResponse) => void,
    signal: AbortSignal,
  ): Promise<void>;

  /** How soon to end a session without calls, if its connection would keep the program from exiting. */
  idleMs?: number | undefined;
}

interface OpenCall {
  readonly id: number;
  readonly isWatch: boolean;
  readonly inbox: Inbox<Message>;
}

export class Session {
  readonly #link: Link;
  readonly #settings: Settings;
  readonly #ending = new AbortController();
  // A call keeps its id until the server has ended it, even if nobody waits for it any more.
  readonly #open = new Map<number, OpenCall>();
  readonly #awaited = new Set<OpenCall>();
  readonly #unsent = new Map<OpenCall, { call: Call; bytes: number }>();
  #wakeSender = () => {};
  #lastId = 0;
  #heardAt = performance.now();
  #isSilent = false;
  #idleHeartbeats = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(link: Link, settings: Settings) {
    this.#link = link;
    this.#settings = settings;
    this.#restartTimer();
    link.carry(this.#requests(), this.#receive.bind(this), this.#ending.signal).then(
      () => {
        this.end();
      },
      (error: unknown) => {
        this.end(error as Error);
      },
    );
  }

  /** False once it has ended, or is silent: through a call that timed out, or past a heartbeat while it had no timer. */
  get isUsable(): boolean {
    if (this.#ending.signal.aborted || this.#isSilent) return false;
    return this.#awaited.size > 0 || performance.now() - this.#heardAt < HEARTBEAT_MS + this.#settings.attemptTimeoutMs;
  }

  /** Makes a call, and returns where its responses will come. The signal ends it. */
  start(request: Call["request"], signal: AbortSignal): Inbox<Message> {
    const id = (this.#lastId = nextId(this.#lastId, this.#open));
    const open = { id, isWatch: request.case === "watchGame", inbox: new Inbox<Message>() };
    this.#queue(open, create(CallSchema, { id, credential: this.#settings.credential, request }));
    this.#open.set(id, open);
    this.#awaited.add(open);
    this.#idleHeartbeats = 0;
    if (this.#awaited.size === 1) this.#restartTimer();
    const startedAt = performance.now();
    signal.addEventListener("abort", () => {
      this.#withdraw(open, signal.reason as Error);
      if (!isLate(signal) || this.#heardAt > startedAt) return;
      // The retry needs another session, since a proxy may answer pings for a server that hangs. The other calls get
      // until then, because a program that was held up has not yet read what has come.
      this.#isSilent = true;
      if (!this.#awaited.size) this.end();
    });
    return open.inbox;
  }

  /** Hangs up. The open calls fail with the error, after the responses that they have. */
  end(error: Error = new SkyjoError("UNAVAILABLE", "The session has ended.")): void {
    this.#ending.abort();
    for (const open of this.#open.values()) this.#finish(open, error);
    clearTimeout(this.#timer);
    this.#wakeSender();
  }

  #queue(open: OpenCall, call: Call): void {
    const bytes = toBinary(OpenSessionRequestSchema, create(OpenSessionRequestSchema, { calls: [call] })).length;
    if (bytes > MAX_MESSAGE_BYTES) {
      const message = `A request may have up to ${String(MAX_MESSAGE_BYTES)} bytes.`;
      throw new SkyjoError("RESOURCE_EXHAUSTED", message, { reason: "REQUEST_TOO_LARGE" });
    }
    this.#unsent.set(open, { call, bytes });
    this.#wakeSender();
  }

  /** Each has the calls that are ready when the link asks for it. */
  async *#requests(): AsyncGenerator<OpenSessionRequest, void> {
    while (!this.#ending.signal.aborted) {
      const calls: Call[] = [];
      let room = MAX_MESSAGE_BYTES;
      for (const [open, { call, bytes }] of this.#unsent) {
        room -= bytes;
        if (room < 0) break;
        calls.push(call);
        this.#unsent.delete(open);
      }
      if (calls.length) yield create(OpenSessionRequestSchema, { calls });
      else await new Promise<void>((resolve) => (this.#wakeSender = resolve));
    }
  }

  #receive({ replies }: OpenSessionResponse): void {
    this.#heardAt = performance.now();
    this.#isSilent = false;
    if (this.#awaited.size) this.#restartTimer();
    else if (!replies.length && ++this.#idleHeartbeats >= MAX_IDLE_HEARTBEATS) this.end();
    for (const { id, answer } of replies) {
      const open = this.#open.get(id);
      if (open) this.#deliver(open, answer);
    }
  }

  #deliver(open: OpenCall, answer: Reply["answer"]): void {
    if (answer.case === "watchGame") {
      // To stop reading would hold up the other calls.
      if (open.inbox.length >= MAX_QUEUED_UPDATES) this.#withdraw(open, new FellBehind());
      else open.inbox.put(answer.value);
    } else if (answer.case === "end") {
      const { code, message, reason, metadata, retryDelay } = answer.value;
      const details = { reason, metadata, retryAfterMs: retryDelay && durationMs(retryDelay) };
      this.#finish(open, code ? new SkyjoError(STATUSES[code] ?? "UNKNOWN", message, details) : undefined);
    } else {
      if (answer.value) open.inbox.put(answer.value);
      this.#finish(open);
    }
  }

  #withdraw(open: OpenCall, error: Error): void {
    if (!this.#awaited.has(open)) return;
    if (this.#unsent.has(open)) {
      this.#finish(open, error);
      return;
    }
    this.#release(open, error);
    if (open.isWatch) this.#queue(open, create(CallSchema, { id: open.id, request: { case: "cancel", value: {} } }));
  }

  #finish(open: OpenCall, error?: Error): void {
    this.#open.delete(open.id);
    this.#unsent.delete(open);
    this.#release(open, error);
  }

  #release(open: OpenCall, error?: Error): void {
    open.inbox.end(error);
    if (this.#awaited.delete(open) && !this.#awaited.size) this.#restartTimer();
  }

  /** In Node, this timer is also what keeps the program running while a watch waits. */
  #restartTimer(): void {
    clearTimeout(this.#timer);
    if (this.#awaited.size) {
      // In two parts, so that a program that was itself held up first reads what has come meanwhile.
      this.#timer = setTimeout(() => {
        this.#endAfter(this.#settings.attemptTimeoutMs);
      }, HEARTBEAT_MS);
    } else if (this.#link.idleMs !== undefined) {
      this.#endAfter(this.#link.idleMs);
    }
  }

  #endAfter(ms: number): void {
    this.#timer = setTimeout(() => {
      this.end(goneSilent());
    }, ms);
  }
}

export function nextId(last: number, inUse: { has(id: number): boolean }): number {
  let id = last;
  do id = (id + 1) % 2 ** 31;
  while (inUse.has(id));
  return id;
}
