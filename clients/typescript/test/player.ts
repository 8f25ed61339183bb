/** The player that tests/deploy/players.py describes. It speaks HTTP if its address is a URL, and else gRPC. */
import { createInterface } from "node:readline";
import * as http from "../src/browser.js";
import * as grpc from "../src/node.js";

const [address = "", gameId, flag] = process.argv.slice(2);
const client = (address.startsWith("http") ? http : grpc).connect(address, {
  credential: process.env.SKYJO_API_KEY,
  session: flag === "--session",
  timeoutMs: Infinity,
  onReconnecting(error) {
    console.log("reconnecting", error.status);
  },
  onReconnected() {
    console.log("reconnected");
  },
});

async function watchGame() {
  for await (const { events } of client.watchGame({ gameId, afterVersion: 0 })) {
    for (const event of events) console.log("event", String(event.version));
  }
}

async function watchResults() {
  for await (const { game } of client.watchResults()) console.log("result", game?.gameId);
}

void Promise.all([watchGame(), watchResults()]);
for await (const line of createInterface({ input: process.stdin })) {
  const { game } = await client.seat(line, "ana").move({ kind: { case: "reveal", value: 0 } });
  console.log("moved", String(game?.version));
}
process.exit();
