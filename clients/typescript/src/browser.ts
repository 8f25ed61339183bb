import { Caller } from "./caller.js";
import { Client } from "./client.js";
import { httpTransport } from "./http.js";
import { sessionTransport } from "./session-transport.js";
import { type ClientOptions, readOptions } from "./transport.js";
import { webSocketLink } from "./websocket.js";

export * from "./shared.js";

/** A client that uses `fetch` and server-sent events. `url` is the server's, such as `location.origin`. */
export function connect(url = "http://localhost:8080", options: ClientOptions = {}): Client {
  if (!/^https?:\/\/[^/]/i.test(url)) throw new TypeError("The server's URL is one such as http://localhost:8080.");
  const settings = readOptions(options);
  const baseUrl = url.replace(/\/+$/, "");
  const plain = httpTransport(baseUrl, settings);
  const transport = settings.session ? sessionTransport(plain, webSocketLink(baseUrl), settings) : plain;
  return new Client(new Caller(transport, settings));
}
