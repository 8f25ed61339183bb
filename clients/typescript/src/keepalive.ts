/** Finds HTTP/2 connections that have gone silent. */
import type { ClientHttp2Stream, Http2Session } from "node:http2";
import { Code, ConnectError } from "@connectrpc/connect";
import { Http2SessionManager } from "@connectrpc/connect-node";

// The server disconnects a client that pings more often than every 5 s.
const PING_EVERY_MS = 10_000;

/**
 * The server sends GOAWAY on a connection that is five minutes old, and its streams go on. Node sends no pings after
 * that. It does send SETTINGS, which the peer must acknowledge too, so an empty one takes the ping's place.
 */
export class SessionManager extends Http2SessionManager {
  readonly #timeoutMs: number;
  readonly #known = new WeakSet<Http2Session>();

  constructor(url: string, timeoutMs: number, ca: string | Buffer | undefined) {
    super(url, { pingIntervalMs: PING_EVERY_MS, pingTimeoutMs: timeoutMs }, { ca });
    this.#timeoutMs = timeoutMs;
  }

  override async request(...values: Parameters<Http2SessionManager["request"]>): Promise<ClientHttp2Stream> {
    const stream = await super.request(...values);
    const { session } = stream;
    if (session && !this.#known.has(session)) {
      this.#known.add(session);
      // A connection tells of its error after its streams do. An `abort` in between would leave that unhandled.
      session.on("error", () => {});
      session.once("goaway", () => {
        this.#probeLater(session);
      });
    }
    return stream;
  }

  #probeLater(session: Http2Session): void {
    setTimeout(() => {
      if (session.destroyed) return;
      const timer = setTimeout(() => {
        session.destroy(new ConnectError("The connection has gone silent.", Code.Unavailable));
      }, this.#timeoutMs).unref();
      session.settings({}, () => {
        clearTimeout(timer);
        this.#probeLater(session);
      });
    }, PING_EVERY_MS).unref();
  }
}

/** Its connection does not keep Node running, even with a stream open. */
export class BackgroundSessionManager extends SessionManager {
  override async request(...values: Parameters<SessionManager["request"]>): Promise<ClientHttp2Stream> {
    const stream = await super.request(...values);
    stream.session?.unref();
    return stream;
  }
}
