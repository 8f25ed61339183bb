"""The least that a gRPC server in Python can do for a move: answer with fixed bytes, and write them to its streams.

`python floor.py <create> <move> <watch>` takes the three answers in hex, and prints its address.
"""

import asyncio
import sys
from collections import defaultdict
from typing import Any

import grpc
import uvloop

from skyjo.process import keep_pauses_short

Context = grpc.aio.ServicerContext[bytes, bytes]


def game_of(request: bytes) -> bytes:
    """The game id, which is the first field, without parsing the rest."""
    return request[: 2 + request[1]]


async def serve(created: bytes, moved: bytes, update: bytes) -> None:
    streams: defaultdict[bytes, list[asyncio.Queue[bytes]]] = defaultdict(list)

    async def create_game(request: bytes, context: Context) -> bytes:
        return created

    async def make_move(request: bytes, context: Context) -> bytes:
        for stream in streams[game_of(request)]:
            stream.put_nowait(update)
        return moved

    async def watch_game(request: bytes, context: Context) -> None:
        stream = asyncio.Queue[bytes]()
        streams[game_of(request)].append(stream)
        await context.write(update)
        while True:
            await context.write(await stream.get())

    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "CreateGame": grpc.unary_unary_rpc_method_handler(create_game),
        "MakeMove": grpc.unary_unary_rpc_method_handler(make_move),
        "WatchGame": grpc.unary_stream_rpc_method_handler(watch_game),
    }
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("skyjo.v1.GameService", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    keep_pauses_short()  # as the server does, so that the comparison is fair
    print(f"listening on 127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(*map(bytes.fromhex, sys.argv[1:])))
