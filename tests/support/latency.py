"""A Redis that is far away."""

import asyncio
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def slow_link(redis_server, round_trip_seconds, is_slow=lambda: True):
    """The URL of a relay that holds each reply back for that long, while it `is_slow`."""
    loop, relays = asyncio.get_running_loop(), set()

    async def forward(reader, writer, delay):
        def write(data):
            if not writer.is_closing():
                writer.write(data)

        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                loop.call_later(delay * is_slow(), write, data)
        writer.close()

    async def relay(from_caller, to_caller):
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", redis_server.port)
        for direction in (from_caller, to_redis, 0), (from_redis, to_caller, round_trip_seconds):
            relays.add(asyncio.create_task(forward(*direction)))

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    try:
        yield f"redis://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    finally:
        listener.close()
        for task in relays:
            task.cancel()
