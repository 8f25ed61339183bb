"""The player that players.py describes, on the blocking Python client or the asyncio one."""

import asyncio
import os
import sys
import threading

from skyjo_client import AsyncClient, Client
from skyjo_client.v1 import Move

form, address, game_id, *flags = sys.argv[1:]


def say(line):
    os.write(1, f"{line}\n".encode())  # in one piece, from any thread


def connect(kind):
    return kind(
        address,
        os.environ["SKYJO_API_KEY"],
        timeout=None,
        session=flags == ["--session"],
        on_reconnecting=lambda error: say(f"reconnecting {error.status.name}"),
        on_reconnected=lambda: say("reconnected"),
    )


def play_blocking():
    client = connect(Client)

    def watch_game():
        for update in client.watch_game(game_id, after_version=0):
            for event in update.events:
                say(f"event {event.version}")

    def watch_results():
        for result in client.watch_results():
            say(f"result {result.game.game_id}")

    for watch in watch_game, watch_results:
        threading.Thread(target=watch, daemon=True).start()
    for line in sys.stdin:
        say(f"moved {client.seat(line.strip(), 'ana').move(Move(reveal=0)).game.version}")


async def play_asyncio():
    client = connect(AsyncClient)

    async def watch_game():
        async for update in client.watch_game(game_id, after_version=0):
            for event in update.events:
                say(f"event {event.version}")

    async def watch_results():
        async for result in client.watch_results():
            say(f"result {result.game.game_id}")

    async def move():
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        async for line in lines:
            moved = await client.seat(line.decode().strip(), "ana").move(Move(reveal=0))
            say(f"moved {moved.game.version}")
        sys.exit()

    await asyncio.gather(watch_game(), watch_results(), move())


if form == "blocking":
    play_blocking()
else:
    asyncio.run(play_asyncio())
