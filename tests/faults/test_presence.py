"""Who is connected, when replicas stop or die."""

import asyncio

from skyjo.v1 import game_pb2 as pb
from tests.support.api import HttpApi
from tests.support.games import deal
from tests.support.processes import RedisServer, Replica


async def test_presence_crosses_replicas_and_transports_and_outlives_a_killed_replica(running, connect):
    redis = running(RedisServer())
    first, second, third = (running(Replica(store=redis.url)) for _ in range(3))
    api = connect(first)
    table = await deal(api, "ana", "ben", "cleo", rules={"presence": True})

    def watch(replica, player):
        return connect(replica, HttpApi).WatchGame(credential=table.tokens[player], game_id=table.id)

    async def hears(expected, seconds):
        async with asyncio.timeout(seconds):
            while (message := await anext(ana)).presence.connected_ids != expected:
                assert "ana" in message.presence.connected_ids
        assert (message.game.version, message.game.phase, message.events) == (1, pb.PHASE_OPENING, [])

    async with api.WatchGame(game_id=table.id, player_id="ana") as ana, watch(second, "ben"), watch(third, "cleo"):
        await hears(["ana", "ben", "cleo"], 2)
        third.popen.terminate()
        await hears(["ana", "ben"], 2)
        second.kill()
        await hears(["ana"], 20)
        assert (await api.GetGame(game_id=table.id)).presence.connected_ids == ["ana"]
