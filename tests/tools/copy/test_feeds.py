"""Entries arrive once, in their order, and with their webhooks neither lost nor repeated."""

import time

import pytest

from skyjo.store.deliveries import Attempt
from skyjo.store.errors import CursorExpired
from skyjo.store.interface import Feed
from skyjo.tools.copy import feeds
from tests.tools.copy.stores import HOUR, copy


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(feeds, "_ENTRIES_AT_ONCE", 2)


async def add(place, feed, *contents):
    async with place.api() as api:
        for content in contents:
            await api.service.store.feeds[feed].add(content)


async def read(place, feed, cursor=""):
    async with place.api() as api:
        return await api.service.store.feeds[feed].read(cursor, 100)


async def contents(place, feed, cursor=""):
    return [entry.content for entry in await read(place, feed, cursor)]


async def add_old(place, feed, *hours_ago):
    await add(place, feed)
    times = [time.time_ns() // 1_000_000 - hours * HOUR for hours in hours_ago]
    for number, added_at in enumerate(times):
        place.add_entry(feed, added_at, b"%d" % number)
    return times


async def deliver(place, feed, refusing=()):
    """What a server with a webhook sends when it starts."""
    async with place.api() as api:
        deliveries = api.service.store.feeds[feed].deliveries
        await deliveries.begin(-1000)  # only what comes after this
        claimed = (await deliveries.claim(HOUR, 100)).deliveries
        await deliveries.settle([Attempt(each, HOUR if each.content in refusing else None) for each in claimed])
        return sorted(each.content for each in claimed)


@pytest.mark.parametrize("feed", Feed)
async def test_entries_keep_their_order_and_age_and_no_cursor_of_the_source_is_honoured(stores, feed):
    source, destination = stores
    times = await add_old(source, feed, 3, 2, 2)
    await add(source, feed, b"twice", b"twice")
    assert f"{feed.value.capitalize()}: 5 copied." in await copy(source, destination)
    assert await contents(destination, feed) == [b"0", b"1", b"2", b"twice", b"twice"]
    assert destination.entry_times(feed)[:3] == times
    for entry in await read(source, feed):
        with pytest.raises(CursorExpired):
            await read(destination, feed, entry.cursor)


async def test_entries_follow_the_destinations_own_and_a_second_run_adds_only_what_is_new(unlike_stores):
    source, destination = unlike_stores
    await add_old(source, Feed.RESULTS, 3, 2, 1)
    await add(destination, Feed.RESULTS, b"own")
    (own,) = await read(destination, Feed.RESULTS)
    await copy(source, destination)
    await add(destination, Feed.RESULTS, b"own too")
    await add(source, Feed.RESULTS, b"new")
    assert "Results: 1 copied, 3 already there." in await copy(source, destination)
    assert await contents(destination, Feed.RESULTS, own.cursor) == [b"0", b"1", b"2", b"own too", b"new"]
    async with destination.api() as api:
        await api.service.store.remove_expired(HOUR)
    assert (await read(destination, Feed.RESULTS))[0] == own


async def test_entries_that_the_destination_has_removed_as_old_do_not_come_back(unlike_stores):
    source, destination = unlike_stores
    await add_old(source, Feed.TURNS, 9, 8, 7, 1)
    await copy(source, destination)
    async with destination.api() as api:
        await api.service.store.remove_expired(2 * HOUR)
    assert "Turns: 0 copied, 4 already there." in await copy(source, destination)
    assert await contents(destination, Feed.TURNS) == [b"3"]


@pytest.mark.parametrize("destination_has_webhook", [False, True])
async def test_undelivered_webhooks_go_along_and_delivered_ones_do_not(unlike_stores, destination_has_webhook):
    source, destination = unlike_stores
    feed = Feed.RESULTS
    await add(source, feed, b"before the webhook")
    await deliver(source, feed)
    await add(source, feed, b"delivered", b"refused", b"delivered too")
    assert len(await deliver(source, feed, refusing=[b"refused"])) == 3
    await add(source, feed, b"untried")
    if destination_has_webhook:
        await deliver(destination, feed)
    await add(destination, feed, b"own")

    assert "Results: 5 copied (2 with a webhook still to be sent)." in await copy(source, destination)

    assert await deliver(destination, feed) == [b"own"] * destination_has_webhook + [b"refused", b"untried"]
    await copy(source, destination)
    await add(destination, feed, b"later")
    assert await deliver(destination, feed) == [b"later"]


async def test_a_copy_starts_no_deliveries_where_there_were_none(unlike_stores):
    source, destination = unlike_stores
    await add(source, Feed.TURNS, b"copied")
    await copy(source, destination)
    await add(destination, Feed.TURNS, b"before the webhook")
    assert await deliver(destination, Feed.TURNS) == []
