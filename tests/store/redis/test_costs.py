"""Managed Redis bills each command, and may be far away."""

import asyncio
import time
from zlib import crc32

import pytest

from skyjo.store.interface import Feed
from skyjo.store.redis.pipe import Pipe
from tests.store.test_stores import HOUR, create, publish
from tests.support.local import open_store
from tests.support.waiting import eventually


@pytest.fixture
async def stores(redis_server, namespace):
    stores = [await open_store(redis_server.url, namespace) for _ in range(2)]
    yield stores
    await asyncio.gather(*(store.close() for store in stores))


@pytest.fixture
def round_trips(monkeypatch):
    """The replies of each."""
    batches, exchange = [], Pipe._exchange

    async def recorded(pipe, *batch):
        batches.append(await exchange(pipe, *batch))
        return batches[-1]

    monkeypatch.setattr(Pipe, "_exchange", recorded)
    return batches


def partition(game_id):
    return crc32(game_id.encode()) % 64


@pytest.mark.parametrize(("games", "page_size"), [(1, 100), (300, 100), (2000, 20)])
async def test_a_page_takes_three_round_trips_at_most_and_reads_few_ids(stores, round_trips, games, page_size):
    store, ids = stores[0], [f"g{number}" for number in range(games)]
    await asyncio.gather(*(create(store, game_id) for game_id in ids))
    await store.games.list_unretired("", 1)  # loads the script
    listed = []
    while len(listed) < games:
        round_trips.clear()
        listed += await store.games.list_unretired(listed[-1] if listed else "", page_size)
        assert len(round_trips) <= 3
        assert sum(len(reply) for replies in round_trips for reply in replies) <= 10 * page_size
    assert listed == sorted(ids, key=lambda game_id: (partition(game_id), game_id))


async def test_sweeps_that_find_nothing_share_one_command_and_still_find_what_another_process_makes_due(
    stores, round_trips
):
    sweeper, other = stores
    await create(other, "later")
    await other.schedule.claim_due(0, HOUR, 9)  # loads the script
    round_trips.clear()
    started = time.monotonic()
    for _ in range(10):
        assert await sweeper.schedule.claim_due(0, HOUR, 9) == []
    assert sum(map(len, round_trips)) <= 1 + 2 * (time.monotonic() - started)
    await create(other, "now", due_at=1)
    assert await eventually(lambda: sweeper.schedule.claim_due(0, HOUR, 9), seconds=1) == ["now"]


async def test_one_partition_can_fill_a_claim(stores):
    ids = [game_id for game_id in map(str, range(3000)) if partition(game_id) == 7]
    await asyncio.gather(*(create(stores[0], game_id, due_at=1) for game_id in ids))
    assert len(await stores[0].schedule.claim_due(0, HOUR, 30)) == 30 < len(ids)


async def test_a_renewed_claim_is_never_brought_forward_and_makes_no_game_due(stores, round_trips):
    store = stores[0]
    await store.schedule.renew_claims([], HOUR)
    assert round_trips == []
    await asyncio.gather(create(store, "held", due_at=1), create(store, "free", due_at=1), create(store, "later"))
    await store.schedule.renew_claims(["held"], HOUR)
    await store.schedule.renew_claims(["later", "deleted"], 0)
    assert await store.schedule.claim_due(0, HOUR, 9) == ["free"]


async def test_games_and_results_are_looked_at_only_when_one_can_be_old_enough(stores, round_trips):
    store = stores[0]
    await publish(store, "a")
    await store.remove_expired(HOUR)
    round_trips.clear()
    await store.remove_expired(HOUR)
    assert round_trips == []

    async def is_gone():
        await store.remove_expired(200)
        return not await store.feeds[Feed.RESULTS].read("", 1)

    await eventually(is_gone)
