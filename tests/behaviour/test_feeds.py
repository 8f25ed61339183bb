"""The feeds of turns and of results. The servers are shared, so each test looks only at its own games."""

import pytest

from tests.support.api import refused
from tests.support.games import DRAW, deal, opened, result_of
from tests.support.waiting import eventually

AT_ONCE = {"notify_after": {}}
SOON = {"notify_after": {"nanos": 50_000_000}}


async def whole_feed(list_page, field, cursor="", page_size=1000):
    items = []
    while True:
        page = await list_page(cursor=items[-1].cursor if items else cursor, page_size=page_size)
        items += getattr(page, field)
        if not page.has_more:
            return items


async def turns_of(table, count=0):
    async def enough():
        turns = [turn for turn in await whole_feed(table.api.ListTurns, "turns") if turn.game.game_id == table.id]
        return [turns] if len(turns) >= count else None

    return (await eventually(enough))[0]


def who_and_when(turns):
    return [(turn.player_id, turn.game.version) for turn in turns]


async def test_each_opening_and_turn_enters_once_however_quick_the_move_and_a_drawn_card_is_no_turn(api):
    table = await opened(api, labels={"push": "yes"}, **AT_ONCE)
    await table.move("ana", DRAW)
    await table.move("ana", {"discard_drawn": 2})
    await table.move("ben", {"take_discard": 2})
    await api.AbortGame(game_id=table.id)
    turns = await turns_of(table)
    assert who_and_when(turns) == [("ana", 1), ("ben", 1), ("ana", 5), ("ben", 7), ("ana", 8)]
    assert len({turn.id for turn in turns}) == 5 and not any("." in turn.id for turn in turns)
    assert (turns[2].game.waiting_for, turns[2].game.labels) == (["ana"], {"push": "yes"})


async def test_a_person_enters_once_the_game_has_waited_and_a_bot_never(api):
    table = await deal(api, "bot", "ana", rules={"bot_delay": {"seconds": 10}}, **SOON)
    (turn,) = await turns_of(table, 1)
    assert (turn.player_id, turn.game.uid) == ("ana", (await api.GetGame(game_id=table.id)).summary.uid)
    assert (await table.view()).version == turn.game.version


async def test_nobody_enters_who_moves_sooner_or_times_out_sooner_or_plays_without_the_option(api):
    patient, plain = await opened(api, notify_after={"seconds": 600}), await opened(api)
    rules = {"turn_timeout": {"nanos": 10**8}, "max_timeouts": 1}
    timed_out = await deal(api, rules=rules, notify_after={"nanos": 101_000_000})
    await timed_out.until_over()
    assert [await turns_of(table) for table in (patient, plain, timed_out)] == [[], [], []]


async def test_a_notice_that_is_due_with_the_timeout_comes_before_it(api):
    table = await deal(api, "ana", "bot", rules={"turn_timeout": {"nanos": 10**8}}, notify_after={"nanos": 10**8})
    assert (await turns_of(table, 1))[0].game.phase == 1
    await api.AbortGame(game_id=table.id)


async def test_nobody_enters_while_away_and_a_pause_or_a_return_makes_no_second_turn(api):
    table = await opened(api, rules={"bot_delay": {"seconds": 10}}, **AT_ONCE)
    for paused in True, False:
        await api.SetPaused(game_id=table.id, paused=paused)
    await api.SetAway(game_id=table.id, player_id="ben", away=True)
    await table.move("ana", {"take_discard": 2})
    await api.SetPaused(game_id=table.id, paused=True)
    await api.SetAway(game_id=table.id, player_id="ben", away=False)
    await api.IssueToken(game_id=table.id, rotate=True)  # any commit publishes what is due
    assert who_and_when(await turns_of(table))[2:] == [("ana", 5)]
    await api.SetPaused(game_id=table.id, paused=False)
    assert who_and_when(await turns_of(table, 4))[2:] == [("ana", 5), ("ben", 12)]


async def test_the_stream_and_the_pages_of_turns_share_their_cursors(api):
    first, second = await turns_of(table := await deal(api, **AT_ONCE), 2)
    async with api.WatchTurns(cursor=first.cursor) as messages:
        assert (await anext(messages)).turn == second
        await table.open()
        third = (await anext(messages)).turn
    page = await api.ListTurns(cursor=first.cursor, page_size=1)
    assert (page.turns, page.has_more) == ([second], True)
    page = await api.ListTurns(cursor=second.cursor, page_size=1)
    assert (page.turns, page.has_more) == ([third], False)
    assert not (await api.ListTurns(cursor=third.cursor)).ListFields()


async def test_pages_of_results_are_the_stream_in_parts(api):
    tables = [await deal(api) for _ in range(12)]
    for table in tables:
        await api.DeleteGame(game_id=table.id)
    first = await result_of(api, tables[0].id)
    for page_size in 0, 1, 11:
        results = await whole_feed(api.ListResults, "results", first.cursor, page_size)
        own = [result for result in results if result.game.game_id in {table.id for table in tables}]
        assert [result.game.game_id for result in own] == [table.id for table in tables[1:]]
    last = await result_of(api, tables[-1].id, own[-2].cursor)
    assert (last.game, last.cursor) == (own[-1].game, own[-1].cursor)


async def test_a_cursor_of_the_other_feed_or_of_none_is_refused(api):
    turn, _ = await turns_of(table := await deal(api, **AT_ONCE), 2)
    await api.DeleteGame(game_id=table.id)
    for call, cursor in (api.ListResults, turn.cursor), (api.ListTurns, (await result_of(api, table.id)).cursor):
        with refused("CURSOR_EXPIRED"):
            await call(cursor=cursor)
        with refused("INVALID_FIELD", field="cursor"):
            await call(cursor="x")
        with refused("INVALID_FIELD", field="page_size"):
            await call(page_size=-1)


@pytest.mark.parametrize("time", [{"seconds": -1}, {"nanos": -1}, {"seconds": 7 * 86_400 + 1}])
async def test_notify_after_has_a_range(api, time):
    with refused("INVALID_FIELD", field="notify_after"):
        await deal(api, notify_after=time)
