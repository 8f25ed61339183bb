"""The floor as one side of a ratio: it repeats real answers of the mean size, to the same client as the server."""

import sys
from collections.abc import AsyncGenerator, Sequence
from statistics import mean

from google.protobuf.message import Message

from benchmarks.rig import HERE, Listener, Rig, Side, play
from benchmarks.servers import Stack
from skyjo.tools.load.client import Move
from skyjo.tools.load.grpc_client import GrpcClient
from skyjo.tools.load.plan import Plan, Target
from skyjo.v1 import game_service_pb2 as api


class _Sampler(GrpcClient):
    """Keeps the server's answers."""

    def __init__(self, target: Target, plan: Plan) -> None:
        super().__init__(target, plan)
        self.created_games: list[Message] = []
        self.moves: list[Message] = []
        self.updates: list[Message] = []

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> api.CreateGameResponse:
        self.created_games.append(created := await super().create(game_id, player_ids, target_score))
        return created

    async def move(
        self, game_id: str, token: str, move: Move, request_id: str, seen_version: int
    ) -> api.MakeMoveResponse:
        self.moves.append(answer := await super().move(game_id, token, move, request_id, seen_version))
        return answer

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[api.WatchGameResponse]:
        async for update in super().watch(game_id, token, after_version):
            self.updates.append(update)
            yield update


class _Renumberer(GrpcClient):
    """Gives the floor's answers the versions that a game would have, so that the load test accepts them."""

    async def move(
        self, game_id: str, token: str, move: Move, request_id: str, seen_version: int
    ) -> api.MakeMoveResponse:
        answer = await super().move(game_id, token, move, request_id, seen_version)
        answer.game.version = seen_version + 1
        return answer

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[api.WatchGameResponse]:
        version = after_version
        async for update in super().watch(game_id, token, after_version):
            update.game.version = version
            if version == after_version:
                del update.events[:]
            for event in update.events:
                event.version = version
            version += 1
            yield update


async def floor_side(rig: Rig, stack: Stack, watchers: int) -> Side:
    pool = await rig.pool(stack.server.grpc, connect=_Sampler, games=1, watchers=4)
    await play(pool, (1 + rig.size.rounds) * rig.size.moves_a_game)
    sampler = pool.deployment.client(0)
    assert isinstance(sampler, _Sampler)
    answers = [_of_mean_size(samples).hex() for samples in (sampler.created_games, sampler.moves, sampler.updates[4:])]
    floor = rig.enter_context(Listener(sys.executable, HERE / "floor.py", *answers))
    return await rig.side([floor.pid], floor.address, connect=_Renumberer, watchers=watchers)


def _of_mean_size(messages: Sequence[Message]) -> bytes:
    size = mean(message.ByteSize() for message in messages)
    return min(messages, key=lambda message: abs(message.ByteSize() - size)).SerializeToString()
