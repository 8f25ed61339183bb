/** Uses a session and never closes its client. It must run for as long as it waits for something, and no longer. */
import * as http from "../src/browser.js";
import * as grpc from "../src/node.js";

const { SKYJO_SERVER: address = "", SKYJO_API_KEY: credential, GAME_ID: gameId } = process.env;
const client = (address.startsWith("http") ? http : grpc).connect(address, { credential, session: true });
for await (const { game } of client.watchGame({ gameId })) {
  console.log(String(game?.version));
  if (game?.version === 2) break;
}
console.log(String((await client.getGame({ gameId })).game?.version));
