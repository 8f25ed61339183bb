"""The floor as one side of a ratio: its answers are real ones of the usual size, and its client is the server's."""

import sys
from collections.abc import AsyncGenerator, Sequence
from statistics import mean

from google.protobuf.message import Message

from benchmarks.rig import HERE, Listener, Rig, Side, Stack, play
from skyjo.tools.load.client import Move
from skyjo.tools.load.grpc_client import GrpcClient
from skyjo.tools.load.plan import Plan, Target
from skyjo.v1 import game_service_pb2 as api


class _Sampler(GrpcClient):
    """Keeps the server's answers."""

    def __init__(self, target: Target, plan: Plan) -> None:
        super().__init__(target, plan)
        self.deals: list[Message] = []
        self.moves: list[Message] = []
        self.news: list[Message] = []

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> api.CreateGameResponse:
        self.deals.append(dealt := await super().create(game_id, player_ids, target_score))
        return dealt

    async def move(
        self, game_id: str, token: str, move: Move, request_id: str, seen_version: int
    ) -> api.MakeMoveResponse:
        self.moves.append(answer := await super().move(game_id, token, move, request_id, seen_version))
        return answer

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[api.WatchGameResponse]:
        async for news in super().watch(game_id, token, after_version):
            self.news.append(news)
            yield news


class _Renumberer(GrpcClient):
    """Gives the floor's answers the versions that a game would have, so that the same players can go on."""

    async def move(
        self, game_id: str, token: str, move: Move, request_id: str, seen_version: int
    ) -> api.MakeMoveResponse:
        answer = await super().move(game_id, token, move, request_id, seen_version)
        answer.game.version = seen_version + 1
        return answer

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[api.WatchGameResponse]:
        version = after_version
        async for news in super().watch(game_id, token, after_version):
            news.game.version = version
            if version == after_version:
                del news.events[:]
            for event in news.events:
                event.version = version
            version += 1
            yield news


async def floor_side(rig: Rig, stack: Stack, watchers: int) -> Side:
    hall = await rig.hall(stack.server.grpc, connect=_Sampler, games=1, watchers=4)
    await play(hall, (1 + rig.size.rounds) * rig.size.moves_a_game)
    sampler = hall.deployment.client(0)
    assert isinstance(sampler, _Sampler)
    answers = [_of_mean_size(samples).hex() for samples in (sampler.deals, sampler.moves, sampler.news[4:])]
    floor = rig.enter_context(Listener(sys.executable, HERE / "floor.py", *answers))
    return await rig.side([floor.pid], floor.address, connect=_Renumberer, watchers=watchers)


def _of_mean_size(messages: Sequence[Message]) -> bytes:
    size = mean(message.ByteSize() for message in messages)
    return min(messages, key=lambda message: abs(message.ByteSize() - size)).SerializeToString()
