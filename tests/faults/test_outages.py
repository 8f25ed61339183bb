"""Time in which nobody could move costs no turn and no seat. Any other time does."""

import asyncio
import resource
import time
from contextlib import asynccontextmanager, suppress

import pytest

from skyjo.store.heartbeats import LONGEST_GAP
from skyjo.store.interface import Feed
from skyjo.store.redis.keys import Keys
from skyjo.v1 import game_pb2 as pb
from tests.faults.deployments import PERSISTENT, Cluster, ask, has_replica_in_sync, metric
from tests.support.api import HttpApi, Refused
from tests.support.games import deal, kinds, opened
from tests.support.processes import RedisServer, Replica
from tests.support.waiting import eventually, wait_until

CLOCK = 2500
TIME = {"seconds": CLOCK // 1000, "nanos": CLOCK % 1000 * 10**6}
ONE_TIMEOUT = {"turn_timeout": TIME, "max_timeouts": 1}
STRIKES = {"turn_timed_out", "player_left", "game_ended"}


def now():
    return time.time() * 1000


async def one_game_for_each_clock(api):
    away = await opened(api, rules={"max_away": TIME, "bot_delay": {"seconds": 10}})
    await api.SetAway(game_id=away.id, player_id="ben", away=True)
    start = await deal(api, rules={"start_timeout": TIME})
    return [away, start, await deal(api, rules=ONE_TIMEOUT), await opened(api, rules=ONE_TIMEOUT)]


async def first_strike(table, api=None):
    """When the game first had a timeout, or lost a player."""

    async def strikes():
        with suppress(Refused):
            return [event for event in await table.events(api=api) if event.WhichOneof("kind") in STRIKES]

    return (await eventually(strikes))[0].time.ToMilliseconds()


@asynccontextmanager
async def costs_nothing(tables):
    """Yields what to wait on in the outage. After it, each clock runs in full, and then strikes as ever."""
    ended_at = now() + max(CLOCK, LONGEST_GAP) + 500
    yield lambda: now() > ended_at
    for table in tables:
        assert await first_strike(table) >= ended_at + CLOCK


@pytest.mark.parametrize("stop", ["kill", "terminate", "freeze"])
@pytest.mark.parametrize("store", ["sqlite", "redis"])
async def test_the_only_replica_is_down(running, connect, store, stop):
    replica = running(Replica(store=running(RedisServer()).url if store == "redis" else None))
    async with costs_nothing(await one_game_for_each_clock(connect(replica, HttpApi))) as is_long_enough:
        await asyncio.to_thread(getattr(replica, stop))
        await eventually(is_long_enough)
        await asyncio.to_thread(replica.thaw if stop == "freeze" else replica.start)
    assert await metric(replica, "skyjo_clocks_restarted_total") == 4


@pytest.mark.parametrize("fault", ["killed", "frozen", "full"])
async def test_redis_takes_no_moves_and_watchers_get_the_new_deadline(running, connect, fault):
    redis = running(RedisServer(*PERSISTENT))
    begin, end = {
        "killed": (redis.kill, redis.start),
        "frozen": (redis.freeze, redis.thaw),
        "full": tuple(lambda size=size: redis.client().config_set("maxmemory", size) for size in (1, 0)),
    }[fault]
    apis = [connect(running(Replica(store=redis.url))) for _ in range(2)]
    *_, turn = tables = await one_game_for_each_clock(apis[0])
    async with (
        apis[0].WatchGame(game_id=turn.id) as here,
        apis[1].WatchGame(game_id=turn.id) as there,
        costs_nothing(tables) as is_long_enough,
    ):
        before = [(await anext(messages)).game for messages in (here, there)]
        begin()
        await eventually(is_long_enough)
        await asyncio.to_thread(end)
        for messages, view in zip((here, there), before, strict=True):
            news = await anext(messages)
            assert (news.game.version, news.events) == (view.version, [])
            assert news.game.deadline.ToMilliseconds() > view.deadline.ToMilliseconds() + CLOCK
            assert 0 < news.game.deadline.ToMilliseconds() - news.game.server_time.ToMilliseconds() <= CLOCK


async def test_the_sqlite_file_cannot_grow(running, connect):
    replica = running(Replica())
    limits = resource.prlimit(replica.pid, resource.RLIMIT_FSIZE)
    async with costs_nothing(await one_game_for_each_clock(connect(replica))) as is_long_enough:
        resource.prlimit(
            replica.pid, resource.RLIMIT_FSIZE, ((replica.folder / "skyjo.db-wal").stat().st_size, limits[1])
        )
        await eventually(is_long_enough)
        resource.prlimit(replica.pid, resource.RLIMIT_FSIZE, limits)


async def test_no_redis_replica_confirms_moves(running, connect):
    primary = running(RedisServer("--repl-diskless-sync-delay", 0))
    backup = running(RedisServer("--replicaof", "127.0.0.1", primary.port))
    wait_until(lambda: has_replica_in_sync(primary) and primary.client().wait(1, 100))
    api = connect(running(Replica(store=primary.url, durability="replica")))
    async with costs_nothing(await one_game_for_each_clock(api)) as is_long_enough:
        backup.freeze()
        await eventually(is_long_enough)
        backup.thaw()


async def test_a_full_shard_is_an_outage_for_its_own_games_and_for_those_that_need_its_turns(running, connect):
    cluster = running(Cluster())
    api = connect(running(Replica(store=cluster.url)))
    ids = {Keys("skyjo").partition_of(f"g{number}").slot: f"g{number}" for number in range(300)}
    turns_slot, (first, second, *_) = Keys("skyjo").feeds[Feed.TURNS].slot, sorted(ids)
    own, other = [await deal(api, game_id=ids[slot], rules=ONE_TIMEOUT) for slot in (turns_slot, first)]
    notifying = await deal(api, game_id=ids[second], rules=ONE_TIMEOUT, notify_after={})
    async with costs_nothing([own, notifying]) as is_long_enough:
        ask(cluster.shards[-1], "CONFIG", "SET", "maxmemory", 1)
        await eventually(is_long_enough)
        await first_strike(other)
        ask(cluster.shards[-1], "CONFIG", "SET", "maxmemory", 0)


async def test_a_player_who_keeps_trying_through_a_restart_keeps_their_seat(running, connect):
    replica = running(Replica())
    table = await opened(connect(replica, HttpApi), rules=ONE_TIMEOUT)
    runs_out = (await table.view()).deadline.ToMilliseconds()

    async def has_moved():
        with suppress(Refused):
            return await table.move("ana", {"take_discard": 0}, request_id="one", seen_version=5)

    replica.kill()
    moving = asyncio.create_task(eventually(has_moved))
    await eventually(lambda: now() > runs_out)
    await asyncio.to_thread(replica.start)
    assert kinds((await moving).events) == ["card_swapped", "turn_started"]


async def test_one_dead_replica_of_two_extends_no_clock(running, connect):
    redis = running(RedisServer())
    first, second = (running(Replica(store=redis.url)) for _ in range(2))
    tables = await one_game_for_each_clock(connect(first))
    first.kill()
    for table in tables:
        await first_strike(table, connect(second))
    assert await metric(second, "skyjo_clocks_restarted_total") == 0


async def test_a_replica_that_is_shutting_down_times_nobody_out(running, connect):
    replica = running(Replica())
    api = connect(replica)
    table = await deal(api, rules={"opening_timeout": {"seconds": 1}, "max_timeouts": 1})
    stopping = asyncio.create_task(asyncio.to_thread(replica.terminate))
    while not stopping.done():  # the gRPC port stays open for as long as calls keep coming
        with suppress(Refused):
            await table.view()
    stopped_at = now()
    await asyncio.to_thread(replica.start)
    assert await first_strike(table, connect(replica)) > stopped_at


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
