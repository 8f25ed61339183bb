"""What the server does by itself, on both stores."""

import asyncio
import sqlite3
from contextlib import closing

from prometheus_client import REGISTRY

from skyjo.engine.game import VERSION_LIMIT
from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, deal, kinds, opened, result_of
from tests.support.local import lasting_keys, local_api
from tests.support.long_games import long_game
from tests.support.waiting import eventually


async def test_a_game_with_no_change_and_no_clock_is_aborted_as_idle(store_url, namespace):
    async with local_api(store_url, namespace, idle_ttl=200) as api:
        timed = await deal(api, rules={"turn_timeout": {"seconds": 3600}})
        idle = await deal(api)
        result = (await result_of(api, idle.id)).game
        assert result.outcome.reason == pb.END_REASON_IDLE
        assert result.update_time.ToMilliseconds() - result.create_time.ToMilliseconds() >= 200
        assert (await timed.view()).version == 1


async def test_a_longer_idle_time_spares_games_that_were_stored_under_a_shorter_one(store_url, namespace):
    async with local_api(store_url, namespace, idle_ttl=1, scheduling=False) as api:
        table = await deal(api)
        witness = await deal(api, rules={"opening_timeout": {"nanos": 500_000_000}})
    async with local_api(store_url, namespace) as api:
        await witness.until(lambda view: view.version > 1, api=api)
        assert (await table.view(api=api)).version == 1
        assert table.id not in await api.service.store.schedule.claim_due(-60_000, 0, 6400)


async def test_expiry_leaves_nothing_but_the_emptied_feed_and_the_stores_own_keys(store_url, namespace, redis_server):
    def leftovers():
        if store_url.startswith("sqlite"):
            with closing(sqlite3.connect(store_url.removeprefix("sqlite:///"))) as db:
                return sum(len(db.execute(f"SELECT * FROM {t}").fetchall()) for t in ("games", "log", "results"))
        with redis_server.client() as client:
            keys = {key.decode() for key in client.keys(f"{namespace}:*")}
            return len(keys - lasting_keys(namespace)) + client.xlen(f"{namespace}:results")

    async with local_api(store_url, namespace, finished_ttl=500) as api:
        first, second = await deal(api, rules={"presence": True}), await deal(api)
        async with api.WatchGame(game_id=first.id, player_id="ana") as messages:
            await anext(messages)
        await first.move("ana", {"reveal": 0}, request_id="r")
        assert leftovers()
        await api.AbortGame(game_id=first.id)
        cursor = (await result_of(api, first.id)).cursor
        await api.AbortGame(game_id=second.id)
        await eventually(lambda: not leftovers())
        with refused("GAME_NOT_FOUND"):
            await first.view()
        with refused("CURSOR_EXPIRED"):
            await result_of(api, second.id, cursor)


async def near_the_limit(api, redis_server, namespace):
    """Ana's turn at version 19,999."""
    return await long_game(api, redis_server, VERSION_LIMIT - 1, namespace)


async def test_a_game_still_running_at_the_limit_is_aborted_in_the_next_version(redis_server, namespace):
    async with local_api(redis_server.url, namespace) as api:
        table = await near_the_limit(api, redis_server, namespace)
        assert (await table.move("ana", DRAW)).game.version == 20_000
        view = await table.until_over()
        (ended,) = (await api.ListEvents(game_id=table.id, after_version=20_000)).events
        assert (view.version, view.outcome.reason, ended.actor) == (20_001, pb.END_REASON_MOVE_LIMIT, ev.ACTOR_SERVER)


async def test_no_move_slips_in_before_the_abort_at_the_limit(redis_server, namespace):
    async with local_api(redis_server.url, namespace, scheduling=False) as api:
        table = await near_the_limit(api, redis_server, namespace)
        await table.move("ana", DRAW)
        with refused("GAME_OVER"):
            await table.move("ana", {"keep_drawn": 0})
        assert (await table.view()).outcome.reason == pb.END_REASON_MOVE_LIMIT


async def test_a_late_move_counts_if_it_is_stored_before_the_timeout(store_url, namespace):
    async with local_api(store_url, namespace, scheduling=False) as api:
        table = await opened(api, rules={"turn_timeout": {"nanos": 100_000_000}})
        await table.until(lambda view: view.server_time.ToMilliseconds() > view.deadline.ToMilliseconds())
        assert (await table.move("ana", {"take_discard": 0})).game.current_player_id == "ben"


async def test_a_crowd_of_bots_does_not_starve_calls(store_url, namespace):
    async with local_api(store_url, namespace) as api:
        table = await deal(api, rules={"max_rounds": 1})
        crowd = await asyncio.gather(*(deal(api, "bot1", "bot2", rules={"target_score": 1000}) for _ in range(100)))
        await table.open()
        # Counted in moves, not seconds: while four calls are answered, each game of bots gets only a few turns.
        versions = [(await game.view()).version for game in crowd[:10]]
        assert 1 < max(versions) < 100


async def test_a_player_cannot_use_up_a_games_versions_by_going_away_and_coming_back(redis_server, namespace):
    async with local_api(redis_server.url, namespace, scheduling=False) as api:
        table = await near_the_limit(api, redis_server, namespace)
        with refused("NOT_ALLOWED"):
            await api.SetAway(credential=table.tokens["ana"], game_id=table.id, away=True)
        assert (await api.SetAway(game_id=table.id, player_id="ana", away=True)).game.players[0].away


async def test_a_bots_move_that_was_chosen_before_the_players_return_is_dropped(store_url, namespace, monkeypatch):
    async with local_api(store_url, namespace) as api:
        table, step, has_returned = await opened(api), api.service.pacer.next_slice, asyncio.Event()

        async def wait_while_ana_returns(owner):
            await api.SetAway(game_id=table.id, player_id="ana", away=False)
            has_returned.set()
            await step(owner)

        monkeypatch.setattr(api.service.pacer, "next_slice", wait_while_ana_returns)
        await api.SetAway(game_id=table.id, player_id="ana", away=True)
        await has_returned.wait()
        await eventually(lambda: not api.service.scheduler._workers)
        assert kinds(await table.events())[-2:] == ["player_away", "player_returned"]


async def test_replacing_a_token_of_an_ended_game_is_no_late_work(store_url, namespace):
    def samples():
        return REGISTRY.get_sample_value("skyjo_due_late_seconds_count", {"kind": "result"}) or 0

    async with local_api(store_url, namespace) as api:
        before, table, witness = samples(), await deal(api), await deal(api)
        await api.AbortGame(game_id=table.id)
        await eventually(lambda: samples() > before)
        await api.IssueToken(game_id=table.id, rotate=True)
        await api.AbortGame(game_id=witness.id)
        await result_of(api, witness.id)
        await eventually(lambda: not api.service.scheduler._workers)
        assert samples() == before + 2
