"""The feeds under faults, races and large entries."""

import asyncio

from skyjo.store.errors import Unavailable
from skyjo.store.interface import Feed
from tests.support.api import refused
from tests.support.games import deal, opened
from tests.support.local import count_calls, local_api
from tests.support.waiting import eventually


async def waited_for(api):
    return [(turn.player_id, turn.game.version) for turn in (await api.ListTurns(page_size=1000)).turns]


async def test_a_game_without_notices_makes_one_commit_a_move_and_writes_to_no_feed(monkeypatch):
    async with local_api("memory://") as api:
        commits = count_calls(monkeypatch, api.service.store.games, "commit")
        entries = count_calls(monkeypatch, api.service.store.feeds[Feed.TURNS], "add")
        await opened(api)
        assert (len(commits), entries) == (4, [])


async def test_a_turn_is_neither_lost_nor_doubled_by_a_failure_before_or_after_its_entry(
    store_url, namespace, monkeypatch
):
    async def fail(*_):
        raise Unavailable

    async with local_api(store_url, namespace, scheduling=False) as api:
        table = await deal(api, notify_after={})
        for part, name in (api.service.store.feeds[Feed.TURNS], "add"), (api.service.store.games, "commit"):
            with monkeypatch.context() as broken, refused("STORE_UNAVAILABLE"):
                broken.setattr(part, name, fail)
                await table.move("ana", {"reveal": 0})
        await table.move("ana", {"reveal": 0})
        assert await waited_for(api) == [("ana", 1), ("ben", 1)]


async def test_replicas_that_race_each_other_and_the_players_enter_each_turn_once(redis_server, namespace):
    async with local_api(redis_server.url, namespace) as one, local_api(redis_server.url, namespace) as other:
        table = await deal(one, *"abcd", notify_after={}, rules={"max_rounds": 2, "target_score": 1000})
        await asyncio.gather(*(table.move(player, {"reveal": 0}, other) for player in "abcd"))
        while await table.step(one) and await table.step(other):
            pass
        expected = []
        for event in await table.events():
            if event.HasField("round_dealt") or event.HasField("turn_started"):
                expected += [(player, event.version) for player in event.player_id or "abcd"]
        assert await waited_for(one) == expected


async def test_another_replica_notifies_for_one_that_has_stopped(redis_server, namespace):
    async with local_api(redis_server.url, namespace, scheduling=False) as stopped:
        await deal(stopped, "ana", "bot", notify_after={"nanos": 10**6})
    async with local_api(redis_server.url, namespace) as other:
        assert [player for player, _ in await eventually(lambda: waited_for(other))] == ["ana"]


async def test_a_page_of_large_entries_fits_a_grpc_client_and_the_next_goes_on():
    labels = {chr(0x1F600 + number) * 256: "\U0001f600" * 256 for number in range(16)}
    async with local_api("memory://") as api:
        for _ in range(70):
            await api.DeleteGame(game_id=(await deal(api, labels=labels)).id)
        first = await api.ListResults()
        rest = await api.ListResults(cursor=first.results[-1].cursor)
    assert first.ByteSize() < 3 << 20
    assert (first.has_more, rest.has_more, len(first.results) + len(rest.results)) == (True, False, 70)
