"""Time banks, added time and the rules that come with them, as callers meet them."""

import pytest

from skyjo.tools.verify.replay import verify
from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, deal, kinds, opened

HOUR = {"seconds": 3600}
MINUTE = {"seconds": 60}
FORFEIT = {"on_leave": "ON_LEAVE_FORFEIT"}


def banks(view):
    return [player.time_bank.ToMilliseconds() if player.HasField("time_bank") else None for player in view.players]


async def test_a_turn_costs_the_bank_what_the_record_says_and_earns_the_increment(api):
    table = await opened(api, rules={"time_bank": HOUR, "time_increment": MINUTE, "opening_timeout": HOUR})
    before = await table.view()
    after = (await table.move("ana", {"take_discard": 0})).game
    assert [player.HasField("deadline") for player in before.players] == [True, False]
    assert (before.players[0].deadline, after.players[1].deadline) == (before.deadline, after.deadline)
    past = await api.GetGame(game_id=table.id, at_version=before.version)
    assert banks(past.game) == banks(past.summary) == [3_600_000] * 2
    assert not any(player.HasField("deadline") for player in (*past.game.players, *past.summary.players))
    await api.AbortGame(game_id=table.id)
    began, moved, _ = (await api.GetRecord(game_id=table.id)).record.steps[-3:]
    took = moved.time.ToMilliseconds() - began.time.ToMilliseconds() - moved.outage.ToMilliseconds()
    assert banks(after) == [3_660_000 - took, 3_600_000]


async def test_a_bank_alone_is_a_chess_clock(api):
    table = await opened(api, rules={"time_bank": {"nanos": 10**8}, "opening_timeout": HOUR, **FORFEIT})
    view = await table.until_over()
    assert (view.outcome.reason, view.outcome.winner_ids, banks(view)) == (pb.END_REASON_FORFEIT, ["ben"], [0, 100])
    assert verify((await api.GetRecord(game_id=table.id)).record).is_over


async def test_added_time_counts_once_moves_the_deadline_and_spoils_no_move(api):
    table = await opened(api, rules={"time_bank": HOUR, "opening_timeout": HOUR})
    drawn = (await table.move("ana", DRAW, request_id="same")).game
    addition = {"game_id": table.id, "player_id": "ana", "time": MINUTE, "request_id": "same"}
    first, repeat = [await api.AddTime(**addition) for _ in range(2)]
    assert (first.duplicate, repeat.duplicate, repeat.game.version, banks(repeat.game)) == (
        False,
        True,
        7,
        [3_660_000, 3_600_000],
    )
    assert first.game.deadline.ToMilliseconds() == drawn.deadline.ToMilliseconds() + 60_000
    assert not (first.game.viewer_id or first.game.HasField("drawn_card"))
    added = (await table.events())[-1]
    assert (added.player_id, added.actor, added.time_added.time.seconds) == ("ana", ev.ACTOR_HOST, 60)
    for other in {"player_id": "ben"}, {"time": HOUR}:
        with refused("REQUEST_ID_REUSED"):
            await api.AddTime(**addition | other)
    await table.move("ana", {"keep_drawn": 0}, seen_version=drawn.version)
    await api.SetPaused(game_id=table.id, paused=True)
    assert banks((await api.AddTime(game_id=table.id, player_id="ben", time=MINUTE)).game)[1] == 3_660_000
    await api.AbortGame(game_id=table.id)
    assert (await api.AddTime(**addition)).duplicate
    with refused("GAME_OVER"):
        await api.AddTime(**addition | {"request_id": "late"})
    assert verify((await api.GetRecord(game_id=table.id)).record).is_over


async def test_time_is_refused_where_it_cannot_be_added(api):
    table = await deal(api, "ana", "ben", "bot", rules={"time_bank": HOUR})
    assert banks((await api.LeaveGame(game_id=table.id, player_id="ben")).game)[2] is None
    for player, reason in ("ben", "SEAT_IS_BOT"), ("bot", "SEAT_IS_BOT"), ("cy", "PLAYER_NOT_FOUND"):
        with refused(reason):
            await api.AddTime(game_id=table.id, player_id=player, time=MINUTE)
    with refused("INVALID_FIELD", field="player_id"):
        await api.AddTime(game_id=table.id, time=MINUTE)
    for time in None, {"nanos": 99_000_000}, {"seconds": -1}, {"seconds": 604_801}:
        with refused("INVALID_FIELD", field="time"):
            await api.AddTime(game_id=table.id, player_id="ana", time=time)
    with refused("INVALID_FIELD", field="time") as caught:
        await api.AddTime(game_id=(await deal(api)).id, player_id="ana", time=MINUTE)
    assert "time_bank" in caught.value.message


@pytest.mark.parametrize(
    ("rules", "filled_in"),
    [
        ({}, {"max_timeouts": 0, "max_stand_in_turns": 0, "presence": False}),
        ({"time_bank": HOUR}, {"max_timeouts": 1}),
        ({"time_bank": HOUR, "max_timeouts": 0}, {"max_timeouts": 0}),
        ({"time_bank": {}, "turn_timeout": HOUR}, {"max_timeouts": 0}),
        ({"time_bank": HOUR, "time_increment": MINUTE}, {"max_timeouts": 0}),
        (FORFEIT, {"max_stand_in_turns": 5}),
        ({**FORFEIT, "max_stand_in_turns": 0}, {"max_stand_in_turns": 0}),
        ({"disconnect_grace": MINUTE}, {"presence": True}),
    ],
)
async def test_defaults_follow_from_the_other_rules(api, rules, filled_in):
    shown = (await (await deal(api, rules=rules)).view()).rules
    assert {name: getattr(shown, name) for name in filled_in} == filled_in
    assert shown.HasField("time_bank") == ("time_bank" in rules)


async def test_a_rule_out_of_its_range_is_named(api):
    wrong = {"time_bank": {}, "time_increment": MINUTE, "max_stand_in_turns": 1001, "disconnect_grace": {}}
    for name, value in wrong.items():
        with refused("INVALID_FIELD", field=f"rules.{name}"):
            await deal(api, rules={name: value})


async def test_a_player_who_goes_away_at_once_cannot_let_a_bot_win(api):
    table = await deal(api, rules=FORFEIT)
    await api.SetAway(credential=table.tokens["ana"], game_id=table.id, away=True)
    outcome = (await table.play_out()).outcome
    ana = outcome.standings[1]
    assert (outcome.winner_ids, ana.leave_reason, ana.stand_in_turns) == (["ben"], pb.LEAVE_REASON_AWAY, 5)
    assert verify((await api.GetRecord(game_id=table.id)).record).is_over


async def test_a_resignation_before_the_other_has_come_has_no_winner(api):
    table = await deal(api, rules=FORFEIT)
    await table.move("ana", {"reveal": 0})
    view = (await api.LeaveGame(game_id=table.id, player_id="ana")).game
    assert (view.phase, view.outcome.reason, view.outcome.winner_ids) == (pb.PHASE_ABORTED, pb.END_REASON_NO_SHOW, [])
    assert kinds(await table.events())[-2:] == ["player_left", "game_ended"]
