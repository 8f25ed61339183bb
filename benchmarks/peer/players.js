// `node players.js <server> <games> <target score>` seats four connected players in each game.
// For each number that it reads, every game makes that many moves; then it prints how many were made.
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";

import boardgame from "boardgame.io/dist/cjs/client.js";
import multiplayer from "boardgame.io/dist/cjs/multiplayer.js";

import { skyjo } from "./skyjo.js";

const SEATS = ["0", "1", "2", "3"];
const WORTH_KEEPING = 4;

const [server, games, targetScore] = process.argv.slice(2);
const lobby = new boardgame.LobbyClient({ server });

// The same player as in service/skyjo/tools/load/player.py.
function choose(clients) {
  const { ctx } = clients[0].getState();
  const { G } = clients[ctx.currentPlayer].getState();
  if (ctx.phase === "opening") {
    const seat = G.grids.findIndex((grid) => !grid[1].up);
    return [seat, "reveal", G.grids[seat][0].up ? 1 : 0];
  }
  const seat = ctx.currentPlayer;
  const hidden = G.grids[seat].findIndex((slot) => slot && !slot.up);
  const values = G.grids[seat].map((slot) => slot?.value ?? -Infinity);
  const highest = Math.max(...values);
  if ((G.isHolding ? G.drawn : G.discardTop) <= WORTH_KEEPING) {
    const position = highest > WORTH_KEEPING ? values.lastIndexOf(highest) : hidden;
    return [seat, G.isHolding ? "keepDrawn" : "takeDiscard", position];
  }
  return G.isHolding ? [seat, "discardDrawn", hidden] : [seat, "draw"];
}

async function createGame() {
  const setupData = { targetScore: Number(targetScore) };
  const { matchID } = await lobby.createMatch(skyjo.name, { numPlayers: SEATS.length, setupData });
  const updates = new EventEmitter();
  const clients = [];
  for (const playerID of SEATS) {
    const seat = await lobby.joinMatch(skyjo.name, matchID, { playerID, playerName: `player-${playerID}` });
    const client = boardgame.Client({
      game: skyjo,
      matchID,
      playerID,
      credentials: seat.playerCredentials,
      multiplayer: multiplayer.SocketIO({ server, socketOpts: { transports: ["websocket"], forceNew: true } }),
      debug: false,
    });
    client.subscribe(() => updates.emit("update"));
    client.start();
    clients.push(client);
  }
  const waitForState = async (stateID) => {
    while (!clients.every((client) => client.getState()?._stateID === stateID)) await once(updates, "update");
  };
  await waitForState(0);

  return async function play(moves) {
    let made = 0;
    for (; made < moves && !clients[0].getState().ctx.gameover; made++) {
      const next = clients[0].getState()._stateID + 1;
      const [seat, move, ...position] = choose(clients);
      clients[seat].moves[move](...position);
      await waitForState(next);
    }
    return made;
  };
}

const playFunctions = await Promise.all(Array.from({ length: Number(games) }, createGame));
for await (const line of createInterface({ input: process.stdin })) {
  const made = await Promise.all(playFunctions.map((play) => play(Number(line))));
  console.log(String(made.reduce((total, moves) => total + moves)));
}
process.exit();
