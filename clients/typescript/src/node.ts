import { Caller } from "./caller.js";
import { Client } from "./client.js";
import { grpcLink, grpcTransport } from "./grpc.js";
import { sessionTransport } from "./session-transport.js";
import { type ClientOptions, readOptions } from "./transport.js";

export * from "./shared.js";

export interface GrpcOptions extends ClientOptions {
  /** Connect with TLS, trusting the usual authorities. */
  tls?: boolean;
  /** Connect with TLS, trusting only the certificates in this PEM text. */
  ca?: string | Uint8Array | undefined;
}

/** A client that speaks gRPC. `address` is host:port. The connection is made by the first call. */
export function connect(address = "localhost:50051", options: GrpcOptions = {}): Client {
  if (!/^[^/\s]+:\d+$/.test(address)) {
    throw new TypeError("The address is host:port of the gRPC listener, such as localhost:50051, not a URL.");
  }
  const ca = options.ca === undefined ? undefined : Buffer.from(options.ca);
  if (ca && !ca.includes("-----BEGIN CERTIFICATE-----")) throw new TypeError("ca holds no PEM certificate.");
  const settings = readOptions(options);
  const baseUrl = `${options.tls || ca ? "https" : "http"}://${address}`;
  const plain = grpcTransport(baseUrl, ca, settings);
  const transport = settings.session ? sessionTransport(plain, grpcLink(baseUrl, ca, settings), settings) : plain;
  return new Client(new Caller(transport, settings));
}
