"""With no setting but its URL, a Redis loses no game, or else it is refused by name."""

import asyncio
import socket
import subprocess
from pathlib import Path

import pytest

from skyjo.store.redis.keys import Keys
from tests.faults.deployments import NO_FILE, Cluster, ask, once_available, says_ready
from tests.faults.load import under_load
from tests.faults.test_redis_setups import failed_start
from tests.model.golden.loading import load
from tests.support.api import Refused, refused
from tests.support.games import deal, result_of
from tests.support.processes import RedisServer, Replica, environment
from tests.support.waiting import eventually

EVICTING = "--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru"
NO_CONFIG = "--rename-command", "CONFIG", ""


@pytest.mark.parametrize(
    ("options", "durability", "setting"),
    [
        (NO_FILE, None, "appendonly yes"),
        (EVICTING, None, "maxmemory-policy noeviction"),
        (EVICTING, "replica", "maxmemory-policy noeviction"),
    ],
)
async def test_a_redis_that_would_lose_games_stops_the_start_unless_that_is_accepted(
    running, connect, options, durability, setting
):
    redis = running(RedisServer(*options, *NO_CONFIG))
    said = failed_start(store=redis.url, durability=durability)
    assert all(words in said for words in (f"127.0.0.1:{redis.port}", setting, "SKYJO_DURABILITY=store"))
    assert not redis.client().keys()
    assert (await deal(connect(running(Replica(store=redis.url, durability="store"))))).tokens


def test_one_unsafe_shard_stops_the_start_and_is_named(running):
    cluster = running(Cluster())
    ask(cluster.shards[2], "CONFIG", "SET", "appendonly", "no")
    assert f"127.0.0.1:{cluster.shards[2].port} has no replica" in failed_start(store=cluster.url)


async def test_a_redis_that_tells_nothing_is_taken_on_trust_with_one_warning(running, connect):
    replica = running(Replica(store=running(RedisServer(*NO_FILE, "--rename-command", "INFO", "")).url))
    assert (await deal(connect(replica))).tokens
    (warning,) = [line for line in replica.output.splitlines() if '"warning"' in line]
    assert "taken on trust: replicas, append-only file, eviction policy." in warning


@pytest.mark.parametrize(
    ("setting", "unsafe", "safe"), [("appendonly", "no", "yes"), ("maxmemory-policy", "allkeys-lfu", "volatile-lru")]
)
async def test_while_redis_is_unsafe_games_are_only_read_and_no_clock_strikes(running, connect, setting, unsafe, safe):
    redis = running(RedisServer("--maxmemory", "100mb"))
    replica = running(Replica(store=redis.url))
    table = await deal(connect(replica), rules={"opening_timeout": {"seconds": 5}})
    deadline = (await table.view()).deadline.ToMilliseconds()
    ask(redis, "CONFIG", "SET", setting, unsafe)
    await eventually(lambda: says_ready(replica, table.api, False))
    assert setting in replica.output
    with refused("STORE_UNAVAILABLE"):
        await table.move("ana", {"reveal": 0})
    await table.until(lambda view: view.server_time.ToMilliseconds() > deadline + 500)
    ask(redis, "CONFIG", "SET", setting, safe)
    await eventually(lambda: says_ready(replica, table.api, True))
    await table.until(lambda view: view.deadline.ToMilliseconds() > deadline)
    assert (await table.move("ana", {"reveal": 0})).game.version == 2


async def test_a_redis_that_comes_back_without_its_file_takes_not_one_change(running, connect):
    redis = running(RedisServer())
    api = connect(running(Replica(store=redis.url)))
    redis.kill()
    redis.command += NO_FILE
    redis.start()
    for _ in range(3):
        with refused("STORE_UNAVAILABLE"):
            await deal(api)
    assert not redis.client().keys("*:game:*")


async def test_a_redis_that_is_still_loading_its_file_is_waited_for(running, connect):
    redis = running(RedisServer("--aof-use-rdb-preamble", "no", "--key-load-delay", 1000))
    redis.client().eval("for i = 1, 4000 do redis.call('SET', i, '') end", 0)
    redis.kill()
    loading = asyncio.create_task(asyncio.to_thread(redis.start))
    replica = await asyncio.to_thread(running, Replica(store=redis.url))
    await loading
    await eventually(lambda: says_ready(replica, connect(replica), True))
    assert "loading its data" in replica.output and "appendonly yes" not in replica.output


async def test_killing_redis_under_load_loses_no_answered_move(running):
    redis = running(RedisServer())
    async with under_load(running(Replica(store=redis.url))) as players:
        for _ in range(3):
            redis.kill()
            await asyncio.to_thread(redis.start)
            await players.goes_on()


async def test_a_back_up_that_poses_as_a_replica_holds_up_no_change(running, connect):
    redis = running(RedisServer("--repl-diskless-sync-delay", 60))
    with socket.create_connection(("127.0.0.1", redis.port)) as back_up:
        back_up.sendall(b"REPLCONF capa eof\r\n")  # This is how `redis-cli --rdb` begins.
        assert back_up.recv(5) == b"+OK\r\n"
        back_up.sendall(b"SYNC\r\n")
        await eventually(lambda: redis.client().info("replication")["connected_slaves"])
        assert (await deal(connect(running(Replica(store=redis.url))))).tokens


@pytest.fixture
def lagging_redis(running, tmp_path):
    library = tmp_path / "slow_sync.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("slow_sync.c")], check=True)
    redis = RedisServer()
    redis.env = environment(LD_PRELOAD=library)
    return running(redis)


@pytest.mark.parametrize("durability", [None, "store"])
async def test_only_under_store_is_a_move_answered_that_a_lagging_disk_keeps_out_of_the_file(
    running, connect, lagging_redis, durability
):
    redis, client, slow = lagging_redis, lagging_redis.client(), lagging_redis.folder / "slow"
    table = await deal(connect(running(Replica(store=redis.url, durability=durability))), game_id="g")
    await eventually(lambda: not client.info("persistence")["aof_buffer_length"])
    slow.touch()
    await eventually(
        lambda: (info := client.info("persistence"))["aof_buffer_length"] and info["aof_pending_bio_fsync"]
    )
    move = asyncio.create_task(table.move("ana", {"reveal": 0}))
    await eventually(lambda: move.done() or client.llen(Keys("skyjo").partition_of("g").log("g")) == 2)
    redis.kill()
    (answer,) = await asyncio.gather(move, return_exceptions=True)
    slow.unlink()
    await asyncio.to_thread(redis.start)
    is_lost = not isinstance(answer, Refused) and (await once_available(table.view)).version == 1
    assert is_lost == (durability == "store")


async def test_a_neighbours_cache_takes_nothing_and_ended_games_still_go(running, connect):
    redis = running(RedisServer("--maxmemory", "8mb", "--maxmemory-policy", "volatile-lru"))
    client, api = redis.client(), connect(running(Replica(store=redis.url, finished_ttl="8s")))
    tables = [await deal(api, rules={"presence": True}, notify_after={}) for _ in range(40)]
    playing, ended = tables[:10], tables[10:]
    for table in ended:
        await api.AbortGame(game_id=table.id)
    await result_of(api, ended[-1].id)
    async with api.WatchGame(game_id=playing[0].id, player_id="ana"):
        ours = set(client.keys("skyjo:*"))
        for number in range(300):
            client.set(f"cache:{number}", bytes(50_000), ex=3600)
        assert client.info("stats")["evicted_keys"] > 100
        assert ours <= set(client.keys("skyjo:*"))
    assert all([(await api.GetRecord(game_id=table.id)).record.steps for table in ended])
    await eventually(lambda: len(client.keys("skyjo:*:game:*")) == len(playing))
    with refused("GAME_NOT_FOUND"):
        await ended[0].view()
    assert all([(await table.move("ana", {"reveal": 0})).game.version == 2 for table in playing])


async def test_a_store_that_becomes_newer_or_empty_under_a_running_replica_is_noticed(running, connect):
    redis, version = running(RedisServer()), Keys("skyjo").version
    replica = running(Replica(store=redis.url))
    table = await deal(connect(replica))
    ours = redis.client().set(version, 99, get=True)
    await eventually(lambda: says_ready(replica, table.api, False))
    with refused("STORE_UNAVAILABLE"):
        await table.move("ana", {"reveal": 0})
    assert "A newer release wrote this store" in replica.output
    ask(redis, "FLUSHALL")
    assert (await once_available(lambda: deal(table.api))).tokens
    assert redis.client().get(version) == ours


@pytest.mark.parametrize(
    ("policy", "share", "advice"), [("volatile-lru", 1.1, "would evict ended games"), ("noeviction", 0.5, "is full")]
)
def test_a_migration_that_could_lose_games_or_miss_a_replica_does_not_begin(running, policy, share, advice):
    redis = running(RedisServer("--maxmemory-policy", policy))
    client = redis.client()
    load(2, redis.url, "skyjo", client)
    client.set(Keys("skyjo").partitions[0].old_heartbeat, "1 1")
    client.setrange("ballast", 10_000_000, "x")
    client.config_set("maxmemory", int(client.info("memory")["used_memory"] * share))
    before = {key: client.dump(key) for key in client.keys("skyjo:*")}
    assert advice in failed_start(store=redis.url)
    assert {key: client.dump(key) for key in client.keys("skyjo:*")} == before
