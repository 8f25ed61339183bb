// A call written as a curl or grpcurl command for a POSIX shell.
/** @import {Call} from "../common/api/requests.js" */
import { httpRequest } from "../common/api/requests.js";

const NEXT_LINE = " \\\n  ";

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {Call} call */
function authorization({ token, hasKey }) {
  if (hasKey) return ['-H "authorization: Bearer $SKYJO_API_KEY"'];
  return token ? [`-H ${quoted(`authorization: Bearer ${token}`)}`] : [];
}

/**
 * The curl command that makes the same call over HTTP.
 * @param {Call} call
 */
export function asCurl(call) {
  const { url, body } = httpRequest(call.rpc, call.fields);
  const start = `curl ${call.rpc === "WatchGame" ? "-N " : ""}${quoted(url)}`;
  return [start, ...authorization(call), ...(body ? [`-d ${quoted(body)}`] : [])].join(NEXT_LINE);
}

/**
 * The grpcurl command that makes the same call over gRPC.
 * @param {Call} call
 * @param {string} address
 */
export function asGrpcurl(call, address) {
  return [
    location.protocol === "https:" ? "grpcurl" : "grpcurl -plaintext",
    ...authorization(call),
    `-d ${quoted(JSON.stringify(call.fields))}`,
    `${quoted(address)} skyjo.v1.GameService/${call.rpc}`,
  ].join(NEXT_LINE);
}
