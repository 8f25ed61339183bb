"""`disconnect_grace`: the server sets a player away when their last watch has closed, and gives the seat back."""

import asyncio
from contextlib import asynccontextmanager

from skyjo.model.credentials import HOST
from skyjo.tools.verify.replay import verify
from skyjo.v1 import event_pb2 as ev
from tests.support.games import deal
from tests.support.local import local_api
from tests.support.waiting import eventually

RULES = {"disconnect_grace": {"seconds": 1}, "bot_delay": {"seconds": 10}}


@asynccontextmanager
async def watching(api, table, player):
    """Returns once the game has taken note of the watch."""

    async def is_noted():
        match = (await api.service.matches.load(HOST, table.id)).match
        return match.attendance and match.attendance[table.players_in_order().index(player)].is_connected

    async with api.WatchGame(credential=table.tokens[player], game_id=table.id) as messages:
        await anext(messages)
        await eventually(is_noted)
        yield


async def absences(table):
    events = [event for event in await table.events() if event.WhichOneof("kind") in ("player_away", "player_returned")]
    return [(event.player_id, event.HasField("player_away"), event.actor) for event in events]


async def ben_is_disconnected(table):
    """This also lets a whole grace pass, in which nobody else may be set away."""
    async with watching(table.api, table, "ben"):
        closed_after = (await table.api.service.store.games.load(table.id)).now
    await table.until(lambda view: view.players[1].away)
    assert (await table.events())[-1].time.ToMilliseconds() >= closed_after + 1000


async def away_and_back(api):
    table = await deal(api, rules=RULES)
    await ben_is_disconnected(table)
    async with watching(api, table, "ben"):
        assert await absences(table) == [("ben", True, ev.ACTOR_SERVER), ("ben", False, ev.ACTOR_SERVER)]
    await table.until(lambda view: view.players[1].away)
    await api.AbortGame(game_id=table.id)
    assert verify((await api.GetRecord(game_id=table.id)).record).is_over


async def one_watch_of_two_closes(api):
    table = await deal(api, rules=RULES)
    async with watching(api, table, "ana"):
        async with watching(api, table, "ana"):
            pass
        await ben_is_disconnected(table)
        assert await absences(table) == [("ben", True, ev.ACTOR_SERVER)]


async def away_for_another_reason(api):
    table = await deal(api, rules=RULES)
    await api.SetAway(game_id=table.id, player_id="ana", away=True)
    await ben_is_disconnected(table)
    await api.SetAway(game_id=table.id, player_id="ben", away=True)
    async with watching(api, table, "ana"), watching(api, table, "ben"):
        assert await absences(table) == [("ana", True, ev.ACTOR_HOST), ("ben", True, ev.ACTOR_SERVER)]


async def back_without_a_watch(api):
    table = await deal(api, rules=RULES)
    await ben_is_disconnected(table)
    await api.SetAway(game_id=table.id, player_id="ben", away=False)
    await table.until(lambda view: view.players[1].away)
    back, away = (event.time.ToMilliseconds() for event in (await table.events())[-2:])
    assert away >= back + 1000


async def a_watch_that_closes_at_once(api):
    table = await deal(api, rules=RULES)
    async with api.WatchGame(game_id=table.id, player_id="ana") as messages:
        await anext(messages)
    await table.until(lambda view: view.players[0].away)


async def test_only_a_player_whose_last_watch_closed_is_set_away_and_only_such_a_one_is_brought_back(
    store_url, namespace
):
    scenes = (
        away_and_back,
        one_watch_of_two_closes,
        away_for_another_reason,
        back_without_a_watch,
        a_watch_that_closes_at_once,
    )
    async with local_api(store_url, namespace) as api:
        await asyncio.gather(*(scene(api) for scene in scenes))


async def test_a_watch_on_another_replica_keeps_the_seat_and_takes_it_back(redis_server, namespace):
    async with local_api(redis_server.url, namespace) as api, local_api(redis_server.url, namespace) as other:
        table = await deal(api, rules=RULES)
        async with watching(other, table, "ana"):
            async with watching(api, table, "ana"):
                pass
            await ben_is_disconnected(table)
            async with watching(other, table, "ben"):
                assert await absences(table) == [("ben", True, ev.ACTOR_SERVER), ("ben", False, ev.ACTOR_SERVER)]
