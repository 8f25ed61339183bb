"""The checks pass on a server that keeps its promises, and fail on one that does not."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

import grpc
import pytest

from skyjo.store.heartbeats import LONGEST_GAP
from skyjo.tools.load.client import Move, Step
from skyjo.tools.load.game import compare
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.tally import Fault
from skyjo.tools.load.watcher import Watcher
from skyjo.v1 import game_pb2
from skyjo.v1 import game_service_pb2 as api
from tests.faults.deployments import metric
from tests.support.api import GrpcApi, refused
from tests.support.processes import RedisServer, Replica, free_port
from tests.support.waiting import eventually
from tests.tools.load.faulty_proxy import FaultyProxy
from tests.tools.load.pools import WAYS, make_moves, open_pool, tally_of

UNAVAILABLE = grpc.StatusCode.UNAVAILABLE


@pytest.fixture
async def proxy(replica):
    async with FaultyProxy(replica) as proxy:
        yield proxy


@pytest.fixture(params=WAYS)
def way(request):
    return WAYS[request.param]


async def test_a_whole_game_is_played_watched_checked_and_deleted(replica, way):
    seats = 8 if way.transport == "http" else 2
    moves = f'skyjo_calls_total{{method="MakeMove",reason="OK",transport="{way.transport}"}}'
    earlier_moves = await metric(replica, moves)
    async with way.pool(replica, seats=seats, watchers=seats + 1, target_score=1) as pool:
        await make_moves(pool, 2000)
    game, tally = pool.games[0], pool.deployment.tally
    assert game.view.phase in (game_pb2.PHASE_FINISHED, "PHASE_FINISHED")
    assert (tally.games, tally.moves, tally.faults, tally.errors) == (1, game.view.version - 1, {}, {})
    assert len(tally.watcher_delay) == (seats + 1) * tally.moves
    assert await metric(replica, moves) - earlier_moves == tally.moves
    async with GrpcApi(replica) as server:
        with refused("GAME_NOT_FOUND"):
            await server.GetGame(game_id=game.id)


async def test_games_with_banks_pass_although_an_outage_sends_their_tables_again(running, monkeypatch):
    server, tables_alone, check_update = running(Replica()), Counter(), Watcher._check_update

    def count_tables(watcher, update):
        tables_alone[watcher] += not update.events
        check_update(watcher, update)

    monkeypatch.setattr(Watcher, "_check_update", count_tables)
    plan = {"seats": 2, "watchers": 1, "time_bank_ms": 600_000, "time_increment_ms": 1500}
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(GrpcApi(server))
        pools = [await stack.enter_async_context(way.pool(server, **plan)) for way in WAYS.values()]
        await asyncio.gather(*(make_moves(pool, 6) for pool in pools))
        await eventually(lambda: all(watcher.version == 7 for watcher in tables_alone))
        tables_alone.clear()
        server.freeze()
        await asyncio.sleep(1.1 * LONGEST_GAP / 1000)
        server.thaw()
        await eventually(lambda: len(+tables_alone) == len(WAYS))
        for pool in pools:
            await make_moves(pool, 6)
            rules = (await host.GetGame(game_id=pool.games[0].id)).game.rules
            assert (rules.time_bank.seconds, rules.time_increment.ToMilliseconds()) == (600, 1500)
    for tally in (pool.deployment.tally for pool in pools):
        assert (tally.moves, len(tally.watcher_delay), tally.games, tally.faults) == (12, 12, 1, {})


async def test_a_bank_that_runs_out_is_named_and_is_no_fault_of_the_server(replica):
    async def move_too_late(way):
        async with way.pool(replica, seats=2, watchers=1, target_score=1, time_bank_ms=100) as pool:
            await eventually(lambda: pool.games[0].watchers[0].version > 1)
            await make_moves(pool, 5)
        return {fault: count for fault, count in pool.deployment.tally.faults.items() if count}

    assert await asyncio.gather(*map(move_too_late, WAYS.values())) == [{Fault.TIMED_OUT_GAMES: 1}] * len(WAYS)


async def test_a_game_that_ends_is_replaced(replica):
    async with open_pool(replica.grpc, seats=2, target_score=1) as pool:
        playing = asyncio.create_task(pool.play(pace := Pace()))
        await eventually(lambda: pool.deployment.tally.games >= 2)
        pace.stop()
        await playing
    assert pool.deployment.tally.faults == {}


async def test_a_move_that_is_acknowledged_and_not_stored_is_lost(proxy):
    answers = []

    async def drop_the_third(request, forward, _):
        if request.seen_version != 3:
            answers.append(await forward(request))
        else:
            answers[-1].game.version += 1
        return answers[-1]

    proxy.MakeMove = drop_the_third
    tally = await tally_of(proxy.address)
    assert tally.faults == {Fault.LOST_MOVES: 1, Fault.FAILED_MOVES: 1}
    assert tally.errors == {"VERSION_AHEAD": 1}


async def test_a_move_that_is_applied_twice_is_doubled(proxy):
    async def reveal_twice(request, forward, _):
        answer = await forward(request)
        await forward(api.MakeMoveRequest(game_id=request.game_id, move=game_pb2.Move(reveal=5)))
        return answer

    proxy.MakeMove = reveal_twice
    assert (await tally_of(proxy.address, moves=1)).faults == {Fault.DOUBLED_MOVES: 1}


async def test_every_move_of_a_game_that_vanishes_is_lost(replica, way):
    async with way.pool(replica) as pool, GrpcApi(replica) as server:
        await make_moves(pool, 5)
        await server.DeleteGame(game_id=pool.games[0].id)
    assert pool.deployment.tally.faults == {Fault.LOST_MOVES: 5}


async def test_an_answer_with_the_wrong_version_is_noticed(proxy):
    async def skip_a_version(request, forward, _):
        answer = await forward(request)
        answer.game.version += 1
        return answer

    proxy.MakeMove = skip_a_version
    assert (await tally_of(proxy.address)).faults == {Fault.WRONG_ANSWERS: 1}


async def test_a_move_whose_answer_is_lost_is_sent_again_and_counts_once(proxy):
    async def lose_first_answers(request, forward, context):
        answer = await forward(request)
        return answer if answer.duplicate else await context.abort(UNAVAILABLE, "lost")

    proxy.MakeMove = lose_first_answers
    tally = await tally_of(proxy.address, moves=3)
    assert (tally.moves, tally.errors, tally.faults) == (3, {"UNAVAILABLE": 3}, {})


async def test_calls_and_streams_go_on_at_the_next_target(replica, way):
    tally = await tally_of(f"{way.scheme}://127.0.0.1:{free_port()}", replica.grpc, moves=4, watchers=2, **way.plan)
    assert (tally.moves, len(tally.watcher_delay), tally.faults) == (4, 8, {})
    assert list(tally.errors) == ["UNAVAILABLE"]


async def test_a_caller_who_is_told_to_slow_down_does(running):
    limited = running(Replica(token_rate=2, token_burst=1))

    async def play_until_refused(way):
        async with way.pool(limited, seats=2) as pool:
            while not pool.deployment.tally.errors:
                assert pool.games[0].is_playable
                await make_moves(pool, 1)
        return list(pool.deployment.tally.errors), pool.deployment.tally.faults

    assert await asyncio.gather(*map(play_until_refused, WAYS.values())) == [(["RATE_LIMITED"], {})] * len(WAYS)


@pytest.mark.parametrize("times", [0, 2])
async def test_a_version_that_a_stream_skips_or_repeats_is_a_gap(proxy, times):
    async def rewrite_stream(message, _):
        versions = [[event] * (times if event.version == 3 else 1) for event in message.events]
        return [api.WatchGameResponse(events=[event]) for version in versions for event in version] + [
            api.WatchGameResponse(game=message.game)
        ]

    proxy.rewrite_stream = rewrite_stream
    assert (await tally_of(proxy.address, moves=5, watchers=1)).faults == {Fault.STREAM_GAPS: 1}


async def test_a_stream_that_never_sends_the_end_has_a_gap(proxy):
    async def rewrite_stream(message, _):
        return [] if message.game.HasField("outcome") else [message]

    proxy.rewrite_stream = rewrite_stream
    assert (await tally_of(proxy.address, watchers=2)).faults == {Fault.STREAM_GAPS: 2}


async def test_a_broken_stream_is_resumed_without_a_gap(proxy):
    breaks = [True]

    async def rewrite_stream(message, context):
        if message.game.version > 3 and breaks and breaks.pop():
            await context.abort(UNAVAILABLE, "broken")
        return [message]

    proxy.rewrite_stream = rewrite_stream
    tally = await tally_of(proxy.address, watchers=1)
    assert (len(tally.watcher_delay), tally.errors, tally.faults) == (12, {"UNAVAILABLE": 1}, {})


async def test_a_server_that_goes_away_for_good_leaves_games_unchecked(running):
    server = running(Replica())
    async with AsyncExitStack() as stack:
        opening = [way.pool(server, games=3, timeout_seconds=0.2) for way in WAYS.values()]
        pools = [await stack.enter_async_context(pool) for pool in opening]
        await asyncio.gather(*(make_moves(pool, 1) for pool in pools))
        server.kill()
        await asyncio.gather(*(make_moves(pool, 1) for pool in pools))
    for tally in (pool.deployment.tally for pool in pools):
        assert tally.faults == {Fault.FAILED_MOVES: 1, Fault.UNCHECKED_GAMES: 3, Fault.UNDELETED_GAMES: 3}
        assert list(tally.errors) == ["UNAVAILABLE"]


async def test_games_are_deleted_from_a_store_that_they_have_filled(running):
    redis = running(RedisServer())
    with redis.client() as store:
        async with open_pool(running(Replica(store=redis.url)).grpc, games=2, timeout_seconds=0) as pool:
            store.config_set("maxmemory", 1)
            await make_moves(pool, 1)
        assert store.keys("*load-*") == []
    assert pool.deployment.tally.faults == {Fault.FAILED_MOVES: 1, Fault.UNCHECKED_GAMES: 2}


async def test_a_game_without_a_record_is_unchecked_and_still_deleted(proxy):
    proxy.GetRecord = lambda request, forward, context: context.abort(grpc.StatusCode.DATA_LOSS, "damaged")
    assert (await tally_of(proxy.address)).faults == {Fault.UNCHECKED_GAMES: 1}


async def test_a_stall_counts_against_every_move_that_came_due_during_it(proxy):
    async def stall_once(request, forward, _):
        if request.seen_version == 1:
            await asyncio.sleep(0.5)
        return await forward(request)

    proxy.MakeMove = stall_once
    async with open_pool(proxy.address) as pool:
        pace = Pace(rate=100)
        for _ in range(10):
            await pool.games[0].move(await pace.next_move())
        assert pace.unsent >= 39
    assert pool.deployment.tally.latency.percentile(1) >= 0.4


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
