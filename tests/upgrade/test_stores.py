"""What an earlier release stored opens whole, and plays on."""

import asyncio
import time
from random import Random

import pytest

from tests.faults.deployments import Cluster, Sentinels
from tests.support.api import GrpcApi
from tests.support.docs import ROOT
from tests.support.games import deal, result_of
from tests.support.processes import RedisServer, Replica
from tests.support.waiting import eventually
from tests.upgrade.old_store import SKYJO, OldStore, ready, refusal_of, run_copy, verify
from tests.upgrade.releases import RELEASE_1_1
from tests.upgrade.stores import RedisStore, SqliteStore

BALLAST = 1500


class Migrating(Replica):
    """It counts as started once its migration has begun, which is before it listens."""

    def is_ready(self):
        return "Migrating the store" in self.output[self._earlier_output :]


async def test_a_store_with_every_feature_in_use_opens_whole(release, store, running):
    old = await OldStore(release, store, running).write()
    new = await ready(running(Replica(store=store.url, **old.receiver.settings)))
    async with GrpcApi(new) as api:
        await old.check(api)
        records = await old.records(api)
    assert "The store is up to date" in new.output and '"level": "error"' not in new.output
    for record in records.values():
        assert b"verifies" in verify(SKYJO, record)
    assert b"verifies" in verify([release.skyjo], records["holding"])
    assert await asyncio.to_thread(new.terminate) == 0
    assert "Migrating" not in (await ready(running(Replica(store=store.url)))).output


async def test_it_opens_whole_after_migrations_that_were_killed(release, store, running):
    old = await OldStore(release, store, running).write(BALLAST)
    progress, rng = store.progress_meter(), Random(f"{release.version} {type(store).__name__}")
    at_once = 2 if isinstance(store, RedisStore) else 1
    # Each point is the share of the games and the share of the results that must be done.
    points = (0, 0), (rng.uniform(0.1, 0.4), 0), (rng.uniform(0.5, 0.9), 0), (0, rng.uniform(0.01, 0.3))
    for games, results in points:
        replicas = []
        for _ in range(at_once):  # The first waits for the second, so that both are at work when they are killed.
            replicas.append(running(Migrating(store=store.url)))
            replicas[-1].freeze()
        for replica in replicas:
            replica.thaw()
        while (done := progress())[0] < games or done[1] < results:
            assert all(replica.popen.poll() is None for replica in replicas) and not store.is_migrated()
            await asyncio.sleep(0.002)
        for replica in replicas:
            replica.kill()
        assert not store.is_migrated()
    replicas = await asyncio.gather(*(asyncio.to_thread(running, Replica(store=store.url)) for _ in range(at_once)))
    for replica in replicas:
        await ready(replica)
    async with GrpcApi(replicas[-1]) as api:
        await old.check(api)


@pytest.mark.parametrize("kind", [Sentinels, Cluster])
async def test_it_opens_whole_through_sentinel_and_on_a_cluster(kind, running):
    redis = running(kind())
    clients = (
        [redis.servers[0].client(password="for-redis")]
        if kind is Sentinels
        else [shard.client() for shard in redis.shards]
    )
    old = await OldStore(RELEASE_1_1, RedisStore(redis.url, *map(running, clients)), running).write()
    async with GrpcApi(await ready(running(Replica(store=redis.url, **old.receiver.settings)))) as api:
        await old.check(api)


async def test_a_copy_changes_nothing_in_an_old_source_and_has_no_sealed_seed(release, store, running, tmp_path):
    old = await OldStore(release, store, running).write()
    if isinstance(store, RedisStore):
        copy = SqliteStore(tmp_path / "copy.db")
    else:
        redis = running(RedisServer())
        copy = RedisStore(redis.url, running(redis.client()))
    before = store.contents()
    done = run_copy(store.operator_url, copy.url)
    assert done.returncode == 0, done.stderr
    assert store.contents() == before
    async with GrpcApi(await ready(running(Replica(store=copy.url)))) as api:
        await old.check_contents(api, copy)
        await old.play_on(api)


async def test_an_ended_game_goes_when_the_release_said_that_it_would(release, store, running):
    old = running(release.replica(store=store.url, finished_ttl="12s"))
    async with GrpcApi(old) as api:
        table = await deal(api)
        await api.AbortGame(game_id=table.id)
        await result_of(api, table.id)
    goes_at = (await eventually(store.expiries))[table.id] / 1000
    old.kill()
    async with GrpcApi(await ready(running(Replica(store=store.url)))) as api:
        assert store.left_to_redis() == [] and list(store.expiries()) == [table.id]

        async def is_gone():
            return await refusal_of(api.GetGame(game_id=table.id)) == "GAME_NOT_FOUND"

        await eventually(is_gone)
        assert goes_at - 0.1 < time.time() < goes_at + 5
        await eventually(lambda: not store.expiries())


async def test_bots_and_clocks_that_were_running_go_on(release, store_url, running):
    old = running(release.replica(store=store_url))
    async with GrpcApi(old) as api:
        bots = await deal(api, "bot1", "bot2", rules={"bot_delay": {"seconds": 2}})
        clock = await deal(api, rules={"opening_timeout": {"seconds": 2}, "max_timeouts": 1})
    old.kill()
    async with GrpcApi(await ready(running(Replica(store=store_url)))) as api:
        version = (await bots.view(api=api)).version
        await bots.until(lambda view: view.version > version, api=api)
        assert all(player.forfeited for player in (await clock.until_over(api)).players)


def test_the_golden_files_of_a_release_are_as_it_had_them(release):
    released = list(release.folder.glob("tests/*/golden/format*/*"))
    ours = ROOT / "tests/model/golden"
    changed = [file for file in released if (ours / file.parent.name / file.name).read_bytes() != file.read_bytes()]
    assert released and not changed
