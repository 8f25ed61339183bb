"""The load test's games, played move by move."""

import time
from contextlib import asynccontextmanager
from typing import NamedTuple

from skyjo.tools.load.deployment import Deployment
from skyjo.tools.load.game_pool import GamePool
from skyjo.tools.load.plan import Plan, Target
from tests.support.processes import API_KEY


class Way(NamedTuple):
    transport: str  # as the server's metrics name it
    scheme: str
    plan: dict

    def pool(self, replica, **plan):
        return open_pool(getattr(replica, self.scheme), **self.plan, **plan)


SESSIONS = {
    "grpc-session": Way("grpc_session", "grpc", {"session": True}),
    "websocket": Way("websocket", "http", {"session": True}),
    "websocket-json": Way("websocket", "http", {"session": True, "session_json": True}),
}
WAYS = {"grpc": Way("grpc", "grpc", {}), "http": Way("http", "http", {}), **SESSIONS}


@asynccontextmanager
async def open_pool(*targets, **plan):
    deployment = Deployment(Plan(tuple(map(Target.parse, targets)), api_key=API_KEY, **{"games": 1} | plan))
    pool = GamePool(deployment)
    try:
        await pool.open()
        yield pool
        await pool.close()
    finally:
        await deployment.close()


async def make_moves(pool, moves):
    game = pool.games[0]
    for _ in range(moves):
        if game.is_playable:
            await game.move(time.monotonic())


async def tally_of(*targets, moves=12, **plan):
    async with open_pool(*targets, **plan) as pool:
        await make_moves(pool, moves)
    return pool.deployment.tally
