"""Processes die, freeze and fill up while games are being played."""

import asyncio
import time

import pytest

from skyjo.store.redis import scripts
from tests.faults.deployments import NO_FILE, PERSISTENT, Wire, metric, says_ready
from tests.faults.load import TWO_PLAYERS, under_load
from tests.support.api import HttpApi, refused
from tests.support.processes import RedisServer, Replica
from tests.support.waiting import eventually


async def test_killed_replicas_lose_nothing(running):
    redis = running(RedisServer())
    replicas = [running(Replica(store=redis.url)) for _ in range(2)]
    async with under_load(*replicas) as load:
        for victims in replicas[:1], replicas[1:], replicas:
            for replica in victims:
                replica.kill()
            await load.meets(None)
            await asyncio.gather(*(asyncio.to_thread(replica.start) for replica in victims))
            await load.goes_on()
    assert load.resumes


async def test_a_killed_server_on_sqlite_loses_nothing(running):
    server = running(Replica())
    async with under_load(server) as load:
        server.kill()
        await asyncio.to_thread(server.start)
    assert load.resumes


async def test_the_bots_of_a_killed_replica_play_on_at_another(running, connect):
    redis = running(RedisServer())
    first, second = (running(Replica(store=redis.url)) for _ in range(2))
    bots = [{"player_id": name, "bot": "BOT_LEVEL_EASY"} for name in ("ana", "ben")]
    await connect(first).CreateGame(game_id="g", players=bots, rules={"max_rounds": 1, "bot_delay": {"nanos": 10**7}})
    first.kill()
    async with connect(second).WatchResults() as results:
        assert (await anext(results)).game.outcome.winner_ids


async def test_a_killed_persistent_redis_loses_nothing(running):
    redis = running(RedisServer(*PERSISTENT))
    async with under_load(running(Replica(store=redis.url)), running(Replica(store=redis.url))) as load:
        for _ in range(3):
            redis.kill()
            await load.meets("STORE_UNAVAILABLE")
            await asyncio.to_thread(redis.start)
            await load.goes_on()
    assert set(load.refusals) == {"STORE_UNAVAILABLE"}


async def test_a_frozen_redis_is_named_within_three_seconds_and_the_server_recovers(running, connect):
    redis = running(RedisServer())
    replica = running(Replica(store=redis.url))
    api = connect(replica)
    async with under_load(replica) as load:
        assert await says_ready(replica, api, True)
        redis.freeze()
        await load.meets("STORE_UNAVAILABLE")
        await eventually(lambda: says_ready(replica, api, False))
        started = time.monotonic()
        with refused("STORE_UNAVAILABLE"):
            await api.GetGame(game_id="game-0")
        assert time.monotonic() - started < 3
        redis.thaw()
        await eventually(lambda: says_ready(replica, api, True))
    assert load.slowest_refusal < 3
    assert "The store does not answer" in replica.output
    assert "The store answers again" in replica.output


async def test_a_server_that_starts_before_its_redis_gets_ready_by_itself(running, connect):
    redis = running(RedisServer("--rename-command", "INFO", ""))
    redis.kill()
    replica = running(Replica(store=redis.url))
    api = connect(replica)
    assert await says_ready(replica, api, False)
    redis.start()
    await eventually(lambda: says_ready(replica, api, True))
    assert "taken on trust" in replica.output


async def test_a_move_whose_reply_was_lost_is_made_once(running):
    async with Wire(running(RedisServer())) as wire:
        replica = await asyncio.to_thread(running, Replica(store=wire.url))
        async with under_load(replica) as load:
            for script in (scripts.COMMIT,) * 6 + (scripts.CREATE, scripts.ADD_TO_FEED, scripts.RETIRE):
                wire.lose_reply_to = script.sha.encode()
                await eventually(lambda: wire.lose_reply_to is None)
                await load.goes_on(10)
        assert load.duplicates
        # Sent twice to Redis, a commit would lose the race against itself.
        assert await metric(replica, "skyjo_conflicts_total") == 0


async def test_flushed_scripts_and_closed_connections_lose_nothing(running):
    redis = running(RedisServer())
    async with under_load(running(Replica(store=redis.url)), running(Replica(store=redis.url))) as load:
        for _ in range(5):
            redis.client().script_flush()
            await load.goes_on(20)
        assert not load.refusals
        for kind in ("normal", "pubsub") * 3:
            assert redis.client().client_kill_filter(_type=kind)
            await load.goes_on(20)
            await eventually(lambda: redis.client().client_list("pubsub"))


async def test_a_full_redis_refuses_changes_whole_while_reads_and_deletes_go_on(running, connect):
    redis = running(RedisServer())
    replica = running(Replica(store=redis.url))
    api = connect(replica)
    before = (await api.CreateGame(game_id="spare", players=TWO_PLAYERS)).game
    async with under_load(replica) as load:
        redis.client().config_set("maxmemory", 1)
        await load.meets("STORE_FULL")
        redis.client().script_flush()
        for caller in api, connect(replica, HttpApi):
            with refused("STORE_FULL") as caught:
                await caller.MakeMove(game_id="spare", player_id="ana", move={"reveal": 0})
            assert caught.value.retry_delay
        with refused("STORE_FULL"):
            await api.CreateGame(players=TWO_PLAYERS)
        assert (await api.GetGame(game_id="spare")).game == before
        assert (await api.ListEvents(game_id="spare")).events
        assert (await api.ListGames()).games
        assert await says_ready(replica, api, True)
        async with api.WatchGame(game_id="spare") as messages:
            assert (await anext(messages)).game == before
        await api.DeleteGame(game_id="spare")
        assert not redis.client().keys("*spare")
        redis.client().config_set("maxmemory", 0)


async def test_the_audit_notices_a_store_that_forgets(running):
    redis = running(RedisServer(*NO_FILE))
    with pytest.raises(ExceptionGroup) as caught:
        async with under_load(running(Replica(store=redis.url, durability="store"))) as load:
            redis.client().save()
            await load.goes_on()
            redis.kill()
            await asyncio.to_thread(redis.start)
    assert caught.group_contains(Exception, match="VERSION_AHEAD|BAD_CREDENTIAL")


async def test_the_audit_notices_a_lost_move_a_doubled_one_and_a_gap(running):
    async with under_load(running(Replica()), games=1, pause=0) as load:
        ledger = await load.play_game()
        await load.audit(ledger)

        ledger.moves[5][1][0].time.nanos ^= 1
        with pytest.raises(AssertionError, match="was lost"):
            await load.audit(ledger)
        del ledger.moves[5]
        with pytest.raises(AssertionError, match="was doubled"):
            await load.audit(ledger)
        del ledger.streams[""][5]
        with pytest.raises(AssertionError, match="has a gap"):
            await load.audit(ledger)
