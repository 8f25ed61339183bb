"""Streams, when the store goes back to an earlier state and the game goes on another way from there."""

import asyncio

import pytest

from skyjo.watch import followers
from tests.support.api import refused
from tests.support.games import DRAW, kinds, opened
from tests.support.local import local_api
from tests.support.long_games import long_game
from tests.support.processes import RedisServer

SWAP = {"take_discard": 0}


@pytest.fixture
def redis(running):
    return running(RedisServer("--appendonly", "no"))


@pytest.fixture
async def replicas(redis, monkeypatch):
    """The first reads a watched game only when told to, as if the game had gone on before it could reconnect."""
    async with local_api(redis.url, durability="store") as here, local_api(redis.url, durability="store") as there:
        monkeypatch.setattr(followers, "RECHECK_INTERVAL", 10**12)
        monkeypatch.setattr(here.service.store.games, "listen", lambda game_id, wake: lambda: None)
        yield here, there


async def restart_from_save(redis, replicas):
    redis.kill()
    redis.start()
    await asyncio.gather(*(api.service.store.ping() for api in replicas), return_exceptions=True)


async def swap_cards(table, times, api=None):
    for _ in range(times):
        await table.move((await table.view(api=api)).current_player_id, SWAP, api)


@pytest.mark.parametrize("new_moves", [0, 1, 30])
@pytest.mark.parametrize("through_watchers_replica", [False, True])
async def test_a_stream_that_showed_a_lost_move_ends(redis, replicas, new_moves, through_watchers_replica):
    here, there = replicas
    table = await opened(there)
    redis.client().save()
    await table.move("ana", DRAW)
    async with here.WatchGame(game_id=table.id, player_id="ben", after_version=5) as messages:
        assert kinds((await anext(messages)).events) == ["card_drawn"]
        await restart_from_save(redis, replicas)
        await swap_cards(table, new_moves, here if through_watchers_replica else there)
        here.service.followers.refresh(table.id)
        with refused("VERSION_AHEAD", version=str(5 + new_moves)):
            await anext(messages)
    async with here.WatchGame(game_id=table.id, player_id="ben") as messages:
        assert (await anext(messages)).game == await table.view("ben")


async def test_a_stream_that_showed_nothing_lost_goes_on(redis, replicas):
    here, there = replicas
    table = await opened(there)
    redis.client().save()
    async with here.WatchGame(game_id=table.id) as slow, here.WatchGame(game_id=table.id) as quick:
        await anext(slow), await anext(quick)
        await table.move("ana", DRAW, here)
        await anext(quick)
        await restart_from_save(redis, replicas)
        await swap_cards(table, 2, here)
        with refused("VERSION_AHEAD"):
            await anext(quick)
        assert list((await anext(slow)).events) == [event for event in await table.events() if event.version > 5]


@pytest.mark.parametrize("new_moves", [0, 1])
async def test_a_newcomer_is_not_told_what_its_replica_knew_before(redis, replicas, new_moves):
    here, there = replicas
    table = await opened(there)
    redis.client().save()
    async with here.WatchGame(game_id=table.id) as earlier:
        await anext(earlier)
        for move in DRAW, {"keep_drawn": 3}:
            await table.move("ana", move, here)
            await anext(earlier)
        await restart_from_save(redis, replicas)
        await swap_cards(table, new_moves)
        async with here.WatchGame(game_id=table.id) as newcomer:
            assert (await anext(newcomer)).game.version == 5 + new_moves
            following = asyncio.ensure_future(anext(newcomer))
            await swap_cards(table, 1, here)
            assert (await following).game == await table.view()


async def test_a_stream_that_is_catching_up_never_joins_two_histories(redis, replicas):
    here, there = replicas
    table = await long_game(there, redis, 250)
    redis.client().save()
    await table.move("ben", DRAW)
    async with here.WatchGame(game_id=table.id, after_version=0) as messages:
        assert (await anext(messages)).events[-1].version == 200
        await restart_from_save(redis, replicas)
        await swap_cards(table, 1)
        with refused("VERSION_AHEAD"):
            await anext(messages)
