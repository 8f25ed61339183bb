"""Games that the index of players lacks are added to it, and until then no list is given without them."""

import asyncio

import pytest

from skyjo.games import player_index
from skyjo.store.redis.keys import Keys
from tests.support.api import refused
from tests.support.games import deal
from tests.support.local import count_calls, local_api
from tests.support.waiting import eventually


@pytest.fixture
def forget(redis_server, namespace):
    """Makes a game look as release 1.0 stores it."""

    def forget(game_id, *, and_its_count=True):
        partition = Keys(namespace).partition_of(game_id)
        with redis_server.client() as client:
            client.delete(partition.requests(game_id), partition.tags, *[partition.indexed] * and_its_count)

    return forget


async def games_of_ana(api):
    return [game.game_id for game in (await api.ListGames(player_id="ana")).games]


async def test_a_list_reads_only_that_players_games(store_url, namespace, monkeypatch):
    async with local_api(store_url, namespace, scheduling=False) as api:
        own = await deal(api)
        for _ in range(20):
            await deal(api, "cy", "ben")
        loads = count_calls(monkeypatch, api.service.store, "load")
        assert (await games_of_ana(api), loads) == ([own.id], [(own.id,)])


async def test_a_caller_is_told_to_try_again_while_indexing_takes_long(redis_server, namespace, forget, monkeypatch):
    async with local_api(redis_server.url, namespace, scheduling=False) as api:
        forget((await deal(api, game_id="old")).id)
        may_go_on, set_tags = asyncio.Event(), api.service.store.set_tags

        async def slowly(*arguments):
            await may_go_on.wait()
            return await set_tags(*arguments)

        monkeypatch.setattr(api.service.store, "set_tags", slowly)
        with monkeypatch.context() as impatient, refused("OVERLOADED") as caught:
            impatient.setattr(player_index, "WAIT_SECONDS", 0.01)
            await games_of_ana(api)
        may_go_on.set()
        assert caught.value.retry_delay and await games_of_ana(api) == ["old"]


async def test_a_damaged_game_keeps_no_other_out_of_the_index(redis_server, namespace, forget):
    async with local_api(redis_server.url, namespace, scheduling=False) as api:
        for game_id in "sound", "cut", "wrong-type":
            forget((await deal(api, game_id=game_id)).id)
        keys = [Keys(namespace).partition_of(game_id).game(game_id) for game_id in ("cut", "wrong-type")]
        with redis_server.client() as client:
            client.pipeline().set(keys[0], "abc").delete(keys[1]).hset(keys[1], "a", "b").execute()
        assert await games_of_ana(api) == ["sound"]
        assert (await api.service.store.list_tagged(bytes(8), "", 1))[1]


async def test_a_game_that_the_count_hides_is_found_by_the_regular_check(redis_server, namespace, forget, monkeypatch):
    monkeypatch.setattr(player_index, "FIRST_CHECK_SECONDS", 0.05)
    async with local_api(redis_server.url, namespace) as api:
        forget((await deal(api)).id, and_its_count=False)
        assert await eventually(lambda: games_of_ana(api))
