"""A spectator who asks for all that one token can get, and never pauses after a refusal. It ends by itself.

python -m benchmarks.heavy_reader TARGET WAY GAME_ID VERSIONS CALLS, with the token in SKYJO_TOKEN.
"""

import asyncio
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp
import grpc
import uvloop

from skyjo.process import allow_many_connections
from skyjo.transport.methods import METHODS, SERVICE, Method

LONGEST_SECONDS = 120

# The call, and its fields for a game of so many versions. Those with a random start can share no answer.
WAYS: dict[str, tuple[str, Callable[[int], dict[str, Any]]]] = {
    "records": ("GetRecord", lambda _: {}),
    "pages": ("ListEvents", lambda versions: {"after_version": random.randrange(versions), "page_size": 200}),
    "watches": ("WatchGame", lambda versions: {"after_version": random.randrange(versions)}),
}


async def _over_grpc(channel: grpc.aio.Channel, method: Method, game_id: str, fields: dict[str, Any]) -> None:
    call: Any = channel.unary_stream(f"/{SERVICE.full_name}/{method.name}")  # the same on the wire for a single answer
    request = method.request(**{"game_id": game_id, **fields}).SerializeToString()
    with suppress(grpc.aio.AioRpcError):
        async for _ in call(request, metadata=[("authorization", f"Bearer {os.environ['SKYJO_TOKEN']}")]):
            pass


async def _over_http(session: aiohttp.ClientSession, method: Method, game_id: str, fields: dict[str, Any]) -> None:
    headers = {"authorization": f"Bearer {os.environ['SKYJO_TOKEN']}"}
    async with session.get(method.http_path.format(game_id=game_id), params=fields, headers=headers) as response:
        async for _ in response.content.iter_any():
            pass


async def main(target: str, way: str, game_id: str, versions: str, calls: str) -> None:
    name, fields = WAYS[way]
    connection: Any
    if target.startswith("http"):
        ask, connection = _over_http, aiohttp.ClientSession(target, connector=aiohttp.TCPConnector(limit=0))
    else:
        ask, connection = _over_grpc, grpc.aio.insecure_channel(target, [("grpc.enable_http_proxy", 0)])  # type: ignore[assignment]

    async def keep_asking() -> None:
        while True:
            await ask(connection, METHODS[name], game_id, fields(int(versions)))

    async with connection:
        print("reading", flush=True)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(keep_asking() for _ in range(int(calls)))), LONGEST_SECONDS)


if __name__ == "__main__":
    allow_many_connections()
    uvloop.run(main(*sys.argv[1:]))
