"""A replica of an earlier release and a new one share a Redis, under the ACL that the earlier one documents."""

import asyncio
from itertools import cycle

import pytest
import redis

from skyjo import __version__
from tests.faults.load import under_load
from tests.support.api import GrpcApi, HttpApi, refused
from tests.support.games import deal, kinds, result_of
from tests.support.processes import Replica
from tests.support.waiting import eventually

# With this seed and deck the game below has every kind of event that release 1.0 has.
EVENTFUL = {"seed": "golden", "decks": [{"cards": [0] * 12}]}
EVERY_RULE = {
    "target_score": 1000,
    "max_rounds": 1,
    "starter": "STARTER_PREVIOUS_CLOSER",
    "doubling": "DOUBLING_ALWAYS",
    "last_turns": "LAST_TURNS_UP_TO_STARTER",
    "turn_timeout": {"seconds": 600},
    "opening_timeout": {"nanos": 10**8},
    "max_timeouts": 2,
    "bot_delay": {"nanos": 10**6},
    "hints": True,
}
# Naming them does not close a game to a release that lacks them.
DEFAULT_HOUSE_RULES = {
    "rows": 3,
    "columns": 4,
    "opening_cards": 2,
    "clearing": "CLEARING_COLUMNS",
    "closer_multiplier": 2,
    "closer_points": 0,
}


@pytest.fixture
def replicas(release, redis_url, running):
    replicas = running(release.replica(store=redis_url)), running(Replica(store=redis_url))
    yield replicas
    for replica in replicas:
        assert '"level": "error"' not in replica.output and "cannot go on" not in replica.output, replica.output


@pytest.fixture(params=["old deals", "new deals"])
async def apis(request, replicas):
    async with GrpcApi(replicas[0]) as old, GrpcApi(replicas[1]) as new:
        yield (old, new) if request.param == "old deals" else (new, old)


async def watched_events(api, table):
    async with api.WatchGame(game_id=table.id, player_id="a", after_version=0) as messages:
        return [event async for message in messages for event in message.events]


async def test_they_take_turns_on_a_game_with_every_rule_and_every_kind_of_event(apis, as_released):
    rules = EVERY_RULE | DEFAULT_HOUSE_RULES
    table = await deal(apis[0], *"abcdefg", "bot", rules=rules, labels={"cup": "été"}, **EVENTFUL)
    watches = [asyncio.create_task(watched_events(api, table)) for api in apis]
    await table.until(lambda view: view.current_player_id)
    await apis[1].LeaveGame(game_id=table.id, player_id="g")
    turns = cycle(apis)

    async def is_over():
        while await table.step(next(turns)):
            pass
        return (await table.view()).HasField("outcome")

    await eventually(is_over)
    history = list(map(as_released, events := await table.events("a")))
    assert len(set(kinds(events))) == 13
    assert [list(map(as_released, watched)) for watched in await asyncio.gather(*watches)] == [history, history]
    for read in (
        lambda api: api.GetGame(game_id=table.id, player_id="a"),
        lambda api: api.ListEvents(game_id=table.id, player_id="a", page_size=1000),
        lambda api: api.GetRecord(game_id=table.id),
        lambda api: result_of(api, table.id),
    ):
        assert as_released(await read(apis[0])) == as_released(await read(apis[1]))


async def test_each_honours_the_others_request_ids_tokens_and_deletions(apis):
    first, second = apis
    table = await deal(first)
    await table.move("ana", {"reveal": 0}, first, request_id="one")
    assert (await table.move("ana", {"reveal": 0}, second, request_id="one")).duplicate
    async with second.WatchGame(credential=table.tokens["ana"], game_id=table.id) as messages:
        await anext(messages)
        table.tokens["ana"] = (await first.IssueToken(game_id=table.id, player_id="ana", rotate=True)).token
        with refused("BAD_CREDENTIAL"):
            await anext(messages)
    await table.move("ana", {"reveal": 1}, second)
    assert [game.game_id for game in (await second.ListGames()).games] == [table.id]
    await second.DeleteGame(game_id=table.id)
    assert not (await result_of(first, table.id)).game.outcome.winner_ids
    with refused("GAME_NOT_FOUND"):
        await table.view(api=first)


async def test_a_players_games_are_found_whichever_release_deals_and_ends_them(replicas, redis_url):
    async with GrpcApi(replicas[0]) as old, GrpcApi(replicas[1]) as new:

        async def games_of(player_id):
            return sorted(game.game_id for game in (await new.ListGames(player_id=player_id)).games)

        for game_id, api in zip("abcdef", cycle([old, new])):
            await deal(api, game_id=game_id)
        assert await games_of("ana") == list("abcdef")
        await deal(old, game_id="g")
        await new.DeleteGame(game_id="g")  # before it was indexed
        await old.AbortGame(game_id="a")
        await old.DeleteGame(game_id="b")
        await old.DeleteGame(game_id="c")
        await deal(old, "cy", "ben", game_id="c")
        assert [await games_of(name) for name in ("ana", "ben", "cy")] == [list("def"), list("cdef"), ["c"]]
        for game_id in "acdef":
            await new.DeleteGame(game_id=game_id)
        assert await games_of("ben") == []
    with redis.Redis.from_url(redis_url.replace("skyjo:change-this-password@", "")) as client:
        assert not client.keys("*tags") + client.keys("*indexed")


@pytest.mark.parametrize("ending", ["timeouts", "leaving", "abort", "idle"])
async def test_the_earlier_release_reads_each_ending_that_the_new_one_stored(
    release, redis_url, running, as_released, ending
):
    new = running(Replica(store=redis_url, idle_ttl="200ms" if ending == "idle" else None))
    async with GrpcApi(new) as api:
        rules = {"turn_timeout": {"nanos": 10**8}, "max_timeouts": 2} if ending == "timeouts" else {}
        table = await deal(api, "ana", "bot", rules=rules)
        if ending == "leaving":
            await api.LeaveGame(game_id=table.id, player_id="ana")
        elif ending == "abort":
            await api.AbortGame(game_id=table.id)
        result, record = await result_of(api, table.id), await api.GetRecord(game_id=table.id)
    async with GrpcApi(running(release.replica(store=redis_url))) as api:
        assert as_released(await api.GetRecord(game_id=table.id)) == as_released(record)
        assert as_released(await result_of(api, table.id)) == as_released(result)


async def test_a_rolling_upgrade_under_load_loses_and_doubles_nothing(release, redis_url, running, as_released):
    first, second = (running(release.replica(store=redis_url)) for _ in range(2))
    async with under_load(first, second, games=4, transports=(GrpcApi, HttpApi), comparable=as_released) as load:
        for replica in first, second:
            assert await asyncio.to_thread(replica.terminate) == 0
            replica.command = Replica().command
            await asyncio.to_thread(replica.start)
            await load.goes_on(150)
    for replica in first, second:
        assert replica.output.count("Skyjo server") == 2 and f"Skyjo server {__version__}" in replica.output
