// boardgame.io's server with its default store, which is in memory.
import boardgame from "boardgame.io/dist/cjs/server.js";

import { skyjo } from "./skyjo.js";

const server = boardgame.Server({ games: [skyjo], origins: [boardgame.Origins.LOCALHOST] });
// `port` is handed to `listen` as it is, which is the only way to name an address.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
appServer.keepAliveTimeout = 0; // off, so that a slow run does not lose connections that are about to be used
console.log(`listening on http://127.0.0.1:${appServer.address().port}`);
