"""Away and back, forfeits, no-shows, pauses and presence, as callers meet them."""

import asyncio

import pytest

from skyjo.tools.verify.replay import verify
from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, deal, kinds, opened, result_of
from tests.support.waiting import eventually

SHORT = {"nanos": 100_000_000}
HOUR = {"seconds": 3600}
SLOW_BOTS = {"bot_delay": {"seconds": 10}}
FORFEIT = {"on_leave": "ON_LEAVE_FORFEIT"}


async def set_away(table, player, away):
    return (await table.api.SetAway(credential=table.tokens[player], game_id=table.id, away=away)).game


async def text(table, player=""):
    return "\n".join((await table.api.GetGame(game_id=table.id, player_id=player, include_text=True)).text)


async def verifies(table):
    return verify((await table.api.GetRecord(game_id=table.id)).record).is_over


async def test_a_player_goes_away_and_comes_back_to_the_same_decision(api):
    table = await opened(api, rules={**SLOW_BOTS, "max_away": HOUR, "hints": True})
    drawn = (await table.move("ana", DRAW)).game
    away, again = await set_away(table, "ana", True), await set_away(table, "ana", True)
    ana = away.players[0]
    assert (away.version, again.version, away.drawn_card) == (7, 7, drawn.drawn_card)
    assert (ana.away, ana.bot, ana.forfeited) == (True, pb.BOT_LEVEL_NORMAL, False)
    assert not (away.legal_moves or away.waiting_for)
    assert ana.return_deadline.ToMilliseconds() - away.server_time.ToMilliseconds() == 3_600_000
    with refused("SEAT_IS_BOT") as caught:
        await table.move("ana", {"keep_drawn": 0})
    assert "SetAway" in caught.value.message
    with refused("SEAT_IS_BOT"):
        await api.SuggestMove(game_id=table.id, player_id="ana")
    assert (await api.IssueToken(game_id=table.id, player_id="ana")).token == table.tokens["ana"]
    said = await text(table, "ana")
    assert "to come back, bot)" in said and "send SetAway with away: false" in said

    back = await set_away(table, "ana", False)
    assert (back.version, back.waiting_for, back.players) == (8, ["ana"], drawn.players)
    assert (await set_away(table, "ana", False)).version == 8
    await table.move("ana", {"keep_drawn": 0}, seen_version=drawn.version)
    assert kinds(await table.events())[-4:-2] == ["player_away", "player_returned"]


async def test_a_bot_plays_for_whoever_is_away_until_everyone_is(api):
    table = await opened(api)
    await set_away(table, "ana", True)
    await table.until(lambda view: view.waiting_for == ["ben"])
    still = await set_away(table, "ben", True)
    assert "Everyone is away" in await text(table)
    witness = await deal(api, "bot1", "bot2", rules={"max_rounds": 1})
    await witness.until_over()
    assert (await table.view()).version == still.version
    await set_away(table, "ana", False)
    assert (await table.until(lambda view: view.waiting_for == ["ana"])).version > still.version + 1


@pytest.mark.not_in_sessions
async def test_a_return_that_races_the_bots_move_is_never_followed_by_it(api):
    table = await deal(api, rules={"target_score": 1000})
    for _ in range(25):
        while (await table.view("ben")).legal_moves:
            await table.move("ben", (await table.view("ben")).legal_moves[0])
        await asyncio.gather(set_away(table, "ana", True), table.view())
        await set_away(table, "ana", False)
    await api.AbortGame(game_id=table.id)
    is_away = False
    for event in await table.events():
        is_away = event.HasField("player_away") or (is_away and not event.HasField("player_returned"))
        assert is_away or event.actor != ev.ACTOR_BOT
    assert await verifies(table)


@pytest.mark.not_in_sessions
async def test_going_away_and_coming_back_does_not_hold_up_a_bot(api):
    table = await deal(api, "ana", "ben", "bot", rules={"bot_delay": {"seconds": 1}})

    async def bot_has_moved():
        await set_away(table, "ana", True)
        return any(
            slot.state == pb.SLOT_STATE_FACE_UP for slot in (await set_away(table, "ana", False)).players[2].grid
        )

    await eventually(bot_has_moved)
    await api.AbortGame(game_id=table.id)


async def test_timeouts_set_a_player_away_and_staying_away_loses_the_duel(api):
    clocks = {"turn_timeout": SHORT, "opening_timeout": HOUR, "max_away": SHORT, "max_timeouts": 1}
    table = await opened(api, rules={**clocks, **FORFEIT, "on_max_timeouts": "ON_MAX_TIMEOUTS_AWAY"})
    outcome = (await result_of(api, table.id)).game.outcome
    events = await table.events()
    assert kinds(events)[6:9] == ["turn_timed_out", "player_away", "card_drawn"]
    assert (events[-2].player_left.reason, events[-2].actor) == (pb.LEAVE_REASON_AWAY, ev.ACTOR_SERVER)
    assert (outcome.reason, outcome.winner_ids) == (pb.END_REASON_FORFEIT, ["ben"])
    assert [standing.leave_reason for standing in outcome.standings] == [0, pb.LEAVE_REASON_AWAY]
    assert await verifies(table)


async def test_set_away_is_refused_for_a_bot_after_leaving_and_after_the_end(api):
    table = await deal(api, "ana", "ben", "bot", rules=SLOW_BOTS)
    await api.LeaveGame(game_id=table.id, player_id="ben")
    for player_id in "ben", "bot":
        for away in True, False:
            with refused("SEAT_IS_BOT"):
                await api.SetAway(game_id=table.id, player_id=player_id, away=away)
    await api.AbortGame(game_id=table.id)
    with refused("GAME_OVER"):
        await set_away(table, "ana", True)


@pytest.mark.parametrize(
    ("remove", "reason", "said"),
    [(False, pb.LEAVE_REASON_RESIGNED, "left: resigned"), (True, pb.LEAVE_REASON_REMOVED, "left: removed by the host")],
)
async def test_the_reason_for_leaving_is_everywhere_and_a_repeat_does_not_change_it(api, remove, reason, said):
    table = await opened(api, rules=FORFEIT)
    with refused("NOT_ALLOWED"):
        await api.LeaveGame(credential=table.tokens["ana"], game_id=table.id, remove=True)
    await api.LeaveGame(game_id=table.id, player_id="ana", remove=remove)
    view = (await api.LeaveGame(game_id=table.id, player_id="ana", remove=not remove)).game
    assert (view.version, view.phase, view.outcome.winner_ids) == (6, pb.PHASE_FINISHED, ["ben"])
    left, ended = (await table.events())[-2:]
    assert {
        view.players[0].leave_reason,
        view.outcome.standings[1].leave_reason,
        left.player_left.reason,
        ended.game_ended.outcome.standings[1].leave_reason,
        (await api.GetRecord(game_id=table.id)).record.steps[-1].leave.reason,
        (await result_of(api, table.id)).game.outcome.standings[1].leave_reason,
    } == {reason}
    assert said in await text(table) and "won by ben on a forfeit" in await text(table)


async def test_a_no_show_aborts_the_game(api):
    table = await deal(api, "ana", "bot", rules={"start_timeout": SHORT, **FORFEIT})
    outcome = (await result_of(api, table.id)).game.outcome
    assert (outcome.reason, outcome.winner_ids) == (pb.END_REASON_NO_SHOW, [])
    assert [standing.leave_reason for standing in outcome.standings] == [pb.LEAVE_REASON_NO_SHOW, 0]
    assert (await api.GetRecord(game_id=table.id)).record.steps[-1].abort == pb.END_REASON_NO_SHOW
    assert await verifies(table)


async def test_a_pause_stops_play_and_spoils_no_move(api):
    table = await opened(api, rules={"turn_timeout": HOUR})
    drawn = (await table.move("ana", DRAW, request_id="the-draw")).game
    for _ in range(2):
        paused = (await api.SetPaused(game_id=table.id, paused=True)).game
        assert (paused.version, paused.paused, paused.waiting_for, paused.HasField("deadline")) == (7, True, [], False)
    for player in "ana", "ben":
        with refused("GAME_PAUSED"):
            await table.move(player, {"keep_drawn": 0}, seen_version=1)
    with refused("GAME_PAUSED"):
        await api.SuggestMove(game_id=table.id, player_id="ana")
    assert (await table.move("ana", DRAW, request_id="the-draw")).duplicate
    assert (await api.GetGame(game_id=table.id)).summary.paused and "Paused, until" in await text(table)

    resumed = (await api.SetPaused(game_id=table.id, paused=False)).game
    pause, resumption = (event.time.ToMilliseconds() for event in (await table.events())[-2:])
    assert resumed.deadline.ToMilliseconds() == drawn.deadline.ToMilliseconds() + resumption - pause
    await table.move("ana", {"keep_drawn": 0}, seen_version=drawn.version)
    await api.SetPaused(game_id=table.id, paused=True)
    assert not (await api.AbortGame(game_id=table.id)).game.paused
    with refused("GAME_OVER"):
        await api.SetPaused(game_id=table.id, paused=True)
    assert await verifies(table)


async def test_the_view_the_summary_and_the_text_say_who_is_awaited(api):
    table = await deal(api, "ana", "bot", "ben", "cleo", rules={"turn_timeout": HOUR, **SLOW_BOTS})
    for position in 0, 1:
        await table.move("ben", {"reveal": position})
    answer = await api.GetGame(game_id=table.id, include_text=True)
    assert answer.game.waiting_for == answer.summary.waiting_for == ["ana", "cleo"]
    assert (answer.summary.version, answer.summary.deadline) == (3, answer.game.deadline)
    assert answer.text[0].endswith("Waiting for ana and bot and cleo.") and answer.text[1].startswith("Time left: ")


@pytest.mark.parametrize(
    ("name", "value"),
    [("on_leave", 3), ("on_max_timeouts", 3), ("max_away", {}), ("start_timeout", {}), ("round_break", HOUR)],
)
async def test_a_rule_out_of_range_is_named(api, name, value):
    with refused("INVALID_FIELD", field=f"rules.{name}"):
        await deal(api, rules={name: value})


async def connected_become(messages, expected):
    async for message in messages:
        if message.presence.connected_ids == expected:
            return message
    raise AssertionError("the stream ended")


async def test_presence_follows_the_watches_and_makes_no_version(api):
    table = await deal(api, rules={"presence": True})
    as_ben = {"credential": table.tokens["ben"], "game_id": table.id}
    async with api.WatchGame(credential=table.spectator, game_id=table.id) as spectator:
        first = await anext(spectator)
        assert first.HasField("presence") and not first.presence.connected_ids
        async with api.WatchGame(**as_ben) as ben:
            assert (await anext(ben)).presence.connected_ids == ["ben"]
            news = await anext(spectator)
            assert (news.presence.connected_ids, news.game, news.events) == (["ben"], first.game, [])
            assert "ana (not connected)" in await text(table) and "ben: " in await text(table)
            async with api.WatchGame(**as_ben) as second_tab:
                await anext(second_tab)
            async with api.WatchGame(game_id=table.id, player_id="ana") as ana:
                await anext(ana)
                assert (await anext(spectator)).presence.connected_ids == ["ana", "ben"]
            await connected_become(spectator, ["ben"])
            await table.move("ana", {"reveal": 0})
            moved = await anext(spectator)
            assert (moved.game.version, moved.presence.connected_ids) == (2, ["ben"])
            assert (await api.GetGame(game_id=table.id)).presence.connected_ids == ["ben"]
        await connected_become(spectator, [])
    await api.AbortGame(game_id=table.id)
    async with api.WatchGame(game_id=table.id) as messages:
        assert [message.HasField("presence") async for message in messages] == [True]


async def test_a_game_without_the_rule_has_no_presence(api):
    table = await deal(api)
    async with api.WatchGame(game_id=table.id, player_id="ana") as messages:
        assert not (await anext(messages)).HasField("presence")
        assert not (await api.GetGame(game_id=table.id)).HasField("presence")
