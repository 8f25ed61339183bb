"""The checks pass on a server that keeps its promises, and fail on one that does not."""

import asyncio
import time
from contextlib import asynccontextmanager

import grpc
import pytest

from skyjo.tools.load.client import Move, Step
from skyjo.tools.load.deployment import Deployment
from skyjo.tools.load.game import compare
from skyjo.tools.load.hall import Hall
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.tally import Fault
from skyjo.v1 import game_pb2
from skyjo.v1 import game_service_pb2 as api
from tests.support.api import GrpcApi, refused
from tests.support.processes import API_KEY, RedisServer, Replica, free_port
from tests.support.waiting import eventually
from tests.tools.load.meddler import Meddler

UNAVAILABLE = grpc.StatusCode.UNAVAILABLE


@pytest.fixture
async def meddler(replica):
    async with Meddler(replica) as meddler:
        yield meddler


@asynccontextmanager
async def opened(*targets, **plan):
    deployment = Deployment(Plan(tuple(map(Target.parse, targets)), api_key=API_KEY, **{"games": 1} | plan))
    hall = Hall(deployment)
    try:
        await hall.open()
        yield hall
        await hall.close()
    finally:
        await deployment.close()


async def make_moves(hall, moves):
    game = hall.tables[0]
    for _ in range(moves):
        if game.can_go_on:
            await game.move(time.monotonic())


async def tally_of(*targets, moves=12, **plan):
    async with opened(*targets, **plan) as hall:
        await make_moves(hall, moves)
    return hall.deployment.tally


@pytest.mark.parametrize(("protocol", "seats"), [("grpc", 2), ("http", 8)])
async def test_a_whole_game_is_played_watched_checked_and_deleted(replica, protocol, seats):
    async with opened(getattr(replica, protocol), seats=seats, watchers=seats + 1, target_score=1) as hall:
        await make_moves(hall, 2000)
    game, tally = hall.tables[0], hall.deployment.tally
    assert game.view.phase in (game_pb2.PHASE_FINISHED, "PHASE_FINISHED")
    assert (tally.games, tally.moves, tally.faults, tally.errors) == (1, game.view.version - 1, {}, {})
    assert len(tally.watcher_delay) == (seats + 1) * tally.moves
    async with GrpcApi(replica) as server:
        with refused("GAME_NOT_FOUND"):
            await server.GetGame(game_id=game.id)


async def test_a_game_that_ends_is_replaced(replica):
    async with opened(replica.grpc, seats=2, target_score=1) as hall:
        playing = asyncio.create_task(hall.play(pace := Pace()))
        await eventually(lambda: hall.deployment.tally.games >= 2)
        pace.stop()
        await playing
    assert hall.deployment.tally.faults == {}


async def test_a_move_that_is_acknowledged_and_not_stored_is_lost(meddler):
    answers = []

    async def drop_the_third(request, forward, _):
        if request.seen_version != 3:
            answers.append(await forward(request))
        else:
            answers[-1].game.version += 1
        return answers[-1]

    meddler.MakeMove = drop_the_third
    tally = await tally_of(meddler.address)
    assert tally.faults == {Fault.LOST_MOVES: 1, Fault.FAILED_MOVES: 1}
    assert tally.errors == {"VERSION_AHEAD": 1}


async def test_a_move_that_is_applied_twice_is_doubled(meddler):
    async def reveal_twice(request, forward, _):
        answer = await forward(request)
        await forward(api.MakeMoveRequest(game_id=request.game_id, move=game_pb2.Move(reveal=5)))
        return answer

    meddler.MakeMove = reveal_twice
    assert (await tally_of(meddler.address, moves=1)).faults == {Fault.DOUBLED_MOVES: 1}


@pytest.mark.parametrize("protocol", ["grpc", "http"])
async def test_every_move_of_a_game_that_vanishes_is_lost(replica, protocol):
    async with opened(getattr(replica, protocol)) as hall, GrpcApi(replica) as server:
        await make_moves(hall, 5)
        await server.DeleteGame(game_id=hall.tables[0].id)
    assert hall.deployment.tally.faults == {Fault.LOST_MOVES: 5}


async def test_an_answer_with_the_wrong_version_is_noticed(meddler):
    async def skip_a_version(request, forward, _):
        answer = await forward(request)
        answer.game.version += 1
        return answer

    meddler.MakeMove = skip_a_version
    assert (await tally_of(meddler.address)).faults == {Fault.WRONG_ANSWERS: 1}


async def test_a_move_whose_answer_is_lost_is_sent_again_and_counts_once(meddler):
    async def lose_first_answers(request, forward, context):
        answer = await forward(request)
        return answer if answer.duplicate else await context.abort(UNAVAILABLE, "lost")

    meddler.MakeMove = lose_first_answers
    tally = await tally_of(meddler.address, moves=3)
    assert (tally.moves, tally.errors, tally.faults) == (3, {"UNAVAILABLE": 3}, {})


@pytest.mark.parametrize("scheme", ["grpc", "http"])
async def test_calls_and_streams_go_on_at_the_next_target(replica, scheme):
    tally = await tally_of(f"{scheme}://127.0.0.1:{free_port()}", replica.grpc, moves=4, watchers=2)
    assert (tally.moves, len(tally.watcher_delay), tally.faults) == (4, 8, {})
    assert list(tally.errors) == ["UNAVAILABLE"]


@pytest.mark.parametrize("protocol", ["grpc", "http"])
async def test_a_caller_who_is_told_to_slow_down_does(running, protocol):
    strict = running(Replica(token_rate=2, token_burst=1))
    async with opened(getattr(strict, protocol), seats=2) as hall:
        while not hall.deployment.tally.errors:
            assert hall.tables[0].can_go_on
            await make_moves(hall, 1)
    assert (list(hall.deployment.tally.errors), hall.deployment.tally.faults) == (["RATE_LIMITED"], {})


@pytest.mark.parametrize("times", [0, 2])
async def test_a_version_that_a_stream_skips_or_repeats_is_a_gap(meddler, times):
    async def retell(message, _):
        versions = [[event] * (times if event.version == 3 else 1) for event in message.events]
        return [api.WatchGameResponse(events=[event]) for version in versions for event in version] + [
            api.WatchGameResponse(game=message.game)
        ]

    meddler.retell = retell
    assert (await tally_of(meddler.address, moves=5, watchers=1)).faults == {Fault.STREAM_GAPS: 1}


async def test_a_stream_that_never_tells_the_end_has_a_gap(meddler):
    async def retell(message, _):
        return [] if message.game.HasField("outcome") else [message]

    meddler.retell = retell
    assert (await tally_of(meddler.address, watchers=2)).faults == {Fault.STREAM_GAPS: 2}


async def test_a_broken_stream_is_resumed_without_a_gap(meddler):
    breaks = [True]

    async def retell(message, context):
        if message.game.version > 3 and breaks and breaks.pop():
            await context.abort(UNAVAILABLE, "broken")
        return [message]

    meddler.retell = retell
    tally = await tally_of(meddler.address, watchers=1)
    assert (len(tally.watcher_delay), tally.errors, tally.faults) == (12, {"UNAVAILABLE": 1}, {})


async def test_a_server_that_goes_away_for_good_leaves_games_unchecked(running):
    doomed = running(Replica())
    async with opened(doomed.grpc, games=3, patience=0.2) as hall:
        doomed.kill()
        await make_moves(hall, 1)
    assert hall.deployment.tally.faults == {Fault.FAILED_MOVES: 1, Fault.UNCHECKED_GAMES: 3, Fault.UNDELETED_GAMES: 3}


async def test_games_are_deleted_from_a_store_that_they_have_filled(running):
    redis = running(RedisServer())
    with redis.client() as store:
        async with opened(running(Replica(store=redis.url)).grpc, games=2, patience=0) as hall:
            store.config_set("maxmemory", 1)
            await make_moves(hall, 1)
        assert store.keys("*load-*") == []
    assert hall.deployment.tally.faults == {Fault.FAILED_MOVES: 1, Fault.UNCHECKED_GAMES: 2}


async def test_a_game_without_a_record_is_unchecked_and_still_deleted(meddler):
    meddler.GetRecord = lambda request, forward, context: context.abort(grpc.StatusCode.DATA_LOSS, "damaged")
    assert (await tally_of(meddler.address)).faults == {Fault.UNCHECKED_GAMES: 1}


async def test_a_stall_counts_against_every_move_that_came_due_during_it(meddler):
    async def stall_once(request, forward, _):
        if request.seen_version == 1:
            await asyncio.sleep(0.5)
        return await forward(request)

    meddler.MakeMove = stall_once
    async with opened(meddler.address) as hall:
        pace = Pace(rate=100)
        for _ in range(10):
            await hall.tables[0].move(await pace.next_move())
        assert pace.unsent >= 39
    assert hall.deployment.tally.latency.percentile(1) >= 0.4


A, B, C = (Step("ana", Move("reveal", position)) for position in range(3))


@pytest.mark.parametrize(
    ("in_doubt", "recorded", "faults"),
    [
        (None, [A, B], {}),
        (C, [A, B], {}),
        (C, [A, B, C], {}),
        (C, [A, B, C, C], {Fault.DOUBLED_MOVES: 1}),
        (None, [A, A, B], {Fault.DOUBLED_MOVES: 1}),
        (C, [B, C], {Fault.LOST_MOVES: 1}),
        (None, [A, A], {Fault.LOST_MOVES: 1, Fault.DOUBLED_MOVES: 1}),
        (None, [B, A], {Fault.WRONG_ANSWERS: 1}),
    ],
)
def test_a_record_holds_the_acknowledged_moves_and_perhaps_the_one_in_doubt(in_doubt, recorded, faults):
    assert compare([A, B], in_doubt, recorded) == faults
