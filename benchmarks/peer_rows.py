"""The rows against boardgame.io: a move that is stored and told to four, in each shape that a client can have."""

from collections.abc import AsyncGenerator, Sequence
from typing import NamedTuple

from benchmarks.peer_side import peer_side
from benchmarks.rig import Rig, Row, Side, ratio
from benchmarks.servers import Stack
from skyjo.tools.load.client import Client, GameUpdate
from skyjo.tools.load.deployment import Deployment


class Shape(NamedTuple):
    title: str
    reach: float | None
    push: float | None
    is_http: bool = False
    is_apart: bool = False  # whether the watches are on a second replica
    session: bool = False
    session_json: bool = False


SHAPES = {
    "peer-grpc": Shape("a gRPC call and streams", 1.5, 1.0),
    "peer-grpc-apart": Shape("a gRPC call, and streams on a second replica", None, None, is_apart=True),
    "peer-http": Shape("a POST and server-sent events", 1.5, 1.0, is_http=True),
    "peer-session": Shape("one gRPC session for all games", 0.9, 0.5, session=True),
    "peer-session-apart": Shape(
        "one gRPC session, and the watches in one on a second replica", 1.2, 0.8, is_apart=True, session=True
    ),
    "peer-websocket": Shape("a WebSocket a seat, protobuf", 1.1, 0.8, is_http=True, session=True),
    "peer-websocket-json": Shape("a WebSocket a seat, JSON", 1.5, 1.0, is_http=True, session=True, session_json=True),
}


class _WatchesApart(Deployment):
    """Calls go to the first target, and watches to the second."""

    def client(self, number: int) -> Client:
        return super().client(0)

    def watch(self, target: int, game_id: str, token: str, after_version: int) -> AsyncGenerator[GameUpdate]:
        return super().client(1).watch(game_id, token, after_version)


async def peer(rig: Rig, names: Sequence[str]) -> list[Row]:
    stack = rig.stack()
    theirs, release = await peer_side(rig)
    sides = [await _side(rig, stack, name) for name in names]
    middle = (len(sides) + 1) // 2  # so that no side's turn is long before or after the peer's
    costs = await rig.costs(*sides[:middle], theirs, *sides[middle:])
    their_cost = costs.pop(middle)
    title = f"A move stored and told to four, against boardgame.io {release}'s in memory"
    return [
        ratio(f"{title}: {shape.title}", cost, their_cost, shape.reach, shape.push)
        for shape, cost in zip((SHAPES[name] for name in names), costs, strict=True)
    ]


async def _side(rig: Rig, stack: Stack, name: str) -> Side:
    shape = SHAPES[name]
    replicas = [stack.server, rig.servers.second_replica(stack)] if shape.is_apart else [stack.server]
    side = await rig.side(
        [*(replica.pid for replica in replicas), stack.redis.pid],
        *(replica.http if shape.is_http else replica.grpc for replica in replicas),
        kind=_WatchesApart if shape.is_apart else Deployment,
        watchers=4,
        session=shape.session,
        session_json=shape.session_json,
    )
    return side._replace(name=name)
