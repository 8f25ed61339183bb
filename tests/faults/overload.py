"""Offers one replica more calls than it can answer, and prints what becomes of them: python -m tests.faults.overload"""

import asyncio
import time
from collections import defaultdict

import uvloop

from skyjo.v1.game_service_pb2 import GetGameRequest
from tests.faults.load import TWO_PLAYERS
from tests.faults.raw_grpc import framed, raw_grpc
from tests.support.api import GrpcApi
from tests.support.processes import RedisServer, Replica

SECONDS = 5
READ = framed(GetGameRequest(game_id="g", player_id="ana", include_text=True).SerializeToString())


async def capacity(connection):
    async def call_in_turn():
        for _ in range(100):
            await connection.call("GetGame", READ)

    started = time.monotonic()
    await asyncio.gather(*(call_in_turn() for _ in range(50)))
    return 5000 / (time.monotonic() - started)


async def offer(connection, rate):
    """The waits, by outcome. Calls go out on time, however many are unanswered."""
    waits, calls, started = defaultdict(list), [], time.monotonic()
    while (now := time.monotonic()) < started + SECONDS:
        while len(calls) < (now - started) * rate:
            calls.append(connection.call("GetGame", READ))
            calls[-1].add_done_callback(lambda call, sent=now: waits[call.result()].append(time.monotonic() - sent))
        await asyncio.sleep(0.005)
    await asyncio.wait(calls)
    return waits


async def main(replica):
    async with GrpcApi(replica) as api, raw_grpc(replica) as connection:
        await api.CreateGame(game_id="g", players=TWO_PLAYERS)
        rate = await capacity(connection)
        print(f"Capacity: {rate:.0f} calls a second")
        for factor in 0.5, 1.5, 2, 3:
            for outcome, waits in sorted((await offer(connection, factor * rate)).items()):
                median, slow = (sorted(waits)[int(len(waits) * share)] * 1000 for share in (0.5, 0.99))
                print(f"{factor:>4} times  {outcome:<8} {len(waits):>6}  median {median:>5.0f} ms  p99 {slow:>5.0f} ms")


if __name__ == "__main__":
    with RedisServer() as redis, Replica(store=redis.url) as replica:
        uvloop.run(main(replica))
