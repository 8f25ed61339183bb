import { Caller } from "./caller.js";
import { Client } from "./client.js";
import { grpcTransport } from "./grpc.js";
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
  return new Client(
    new Caller(grpcTransport(`${options.tls || ca ? "https" : "http"}://${address}`, ca, settings), settings),
  );
}
