"""How bots share a replica, and replicas share bots. Work is counted here; `make bench` times them."""

import asyncio
from contextlib import AsyncExitStack

from skyjo.matches import scheduler
from tests.support.games import deal, opened
from tests.support.latency import slow_link
from tests.support.local import count_calls, local_api
from tests.support.waiting import eventually

ENDLESS = {"target_score": 1000}


def games_of_bots(api, count):
    return asyncio.gather(*(deal(api, "bot1", "bot2", rules=ENDLESS) for _ in range(count)))


async def test_a_bot_with_a_person_at_its_table_goes_before_games_of_bots_alone(store_url, namespace, monkeypatch):
    async with local_api(store_url, namespace) as api:
        table = await opened(api)
        await games_of_bots(api, 300)
        await eventually(lambda: len(api.service.scheduler._bots_alone) == 300)
        choices = count_calls(monkeypatch, scheduler, "choose_move")
        waits, step = [], api.service.pacer.next_slice

        async def counted_step(owner):
            before = len(choices)
            await step(owner)
            if owner == table.id:
                waits.append(len(choices) - before)

        monkeypatch.setattr(api.service.pacer, "next_slice", counted_step)
        await api.SetAway(game_id=table.id, player_id="ana", away=True)
        await table.until(lambda view: view.current_player_id == "ben")
        assert max(waits) <= 2


async def test_bots_do_not_wait_for_each_others_round_trips(redis_server, namespace, monkeypatch):
    async with local_api(redis_server.url, namespace) as api:
        in_flight = []

        async def never_answered(game_id, *_):
            in_flight.append(game_id)
            await asyncio.Future()

        monkeypatch.setattr(api.service.store.games, "commit", never_answered)
        await games_of_bots(api, 300)
        await eventually(lambda: len(in_flight) == 300)


async def test_replicas_leave_each_others_bots_alone_until_one_stops(redis_server, namespace, monkeypatch):
    async with AsyncExitStack() as stack:
        busy, *others = [await stack.enter_async_context(local_api(redis_server.url, namespace)) for _ in range(3)]
        may_move, step = asyncio.Event(), busy.service.pacer.next_slice

        async def long_queue(owner):
            await may_move.wait()
            await step(owner)

        monkeypatch.setattr(busy.service.pacer, "next_slice", long_queue)
        loads = [count_calls(monkeypatch, api.service.store.games, "load") for api in others]
        sweeps = count_calls(monkeypatch, others[0].service.store.schedule, "claim_due")
        tables = await games_of_bots(busy, 20)
        await eventually(lambda: len(sweeps) > 7)
        own_loads, commits = (count_calls(monkeypatch, busy.service.store.games, name) for name in ("load", "commit"))
        may_move.set()
        await eventually(lambda: len(commits) > 400)
        assert (own_loads, loads) == ([], [[], []])
        await busy.stop_scheduling()
        for table in tables:
            version = (await table.view()).version
            await table.until(lambda view, version=version: view.version > version)


async def test_the_host_can_change_a_game_of_bots_whose_store_is_far_away(redis_server, namespace):
    async with slow_link(redis_server, 0.005) as url, local_api(url, namespace) as api:
        (table,) = await games_of_bots(api, 1)
        await table.until(lambda view: view.version > 5)
        assert (await api.SetPaused(game_id=table.id, paused=True)).game.paused
