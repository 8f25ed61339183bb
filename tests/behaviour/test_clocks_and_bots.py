from itertools import groupby, pairwise

import pytest

from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, KNOWN_DECK, deal, kinds, opened

SHORT = {"nanos": 100_000_000}
HOUR = {"seconds": 3600}


def versions(events):
    return [list(group) for _, group in groupby(events, lambda event: event.version)]


async def test_the_deadline_runs_from_the_start_of_the_turn(api):
    table = await opened(api, rules={"turn_timeout": HOUR})
    started = (await table.events())[-1].time.ToMilliseconds()
    view = (await table.move("ana", DRAW)).game
    assert view.deadline.ToMilliseconds() == started + 3_600_000
    assert started <= view.server_time.ToMilliseconds() < view.deadline.ToMilliseconds()


async def test_the_opening_times_out_in_seat_order(api):
    table = await deal(api, decks=KNOWN_DECK, rules={"opening_timeout": SHORT})
    view = await table.until(lambda view: view.phase == pb.PHASE_CHOOSING)
    _, ana, ben = versions(await table.events())
    assert kinds(ana) == ["turn_timed_out", "card_revealed", "card_revealed"]
    assert [(event.player_id, event.card_revealed.position) for event in ben[1:3]] == [("ben", 0), ("ben", 1)]
    assert {event.actor for event in ana + ben} == {ev.ACTOR_SERVER}
    assert not view.HasField("deadline")


async def test_a_turn_times_out_with_the_plainest_moves_and_never_early(api):
    table = await opened(api, rules={"turn_timeout": SHORT, "opening_timeout": HOUR, "max_timeouts": 2})
    outcome = (await table.until_over()).outcome
    history = versions(await table.events("ana"))[4:]
    assert kinds(history[1]) == ["turn_timed_out", "card_drawn", "card_discarded", "card_revealed", "turn_started"]
    assert (history[1][1].card_drawn.value, history[1][3].card_revealed.position) == (10, 2)
    assert kinds(history[3]) == ["turn_timed_out", "player_left"]
    assert all(b[0].time.ToMilliseconds() - a[0].time.ToMilliseconds() >= 100 for a, b in pairwise(history[:4]))
    assert (outcome.reason, [standing.timeouts for standing in outcome.standings]) == (pb.END_REASON_ABANDONED, [2, 2])


async def test_a_bot_waits_for_its_delay_and_has_no_clock(api):
    table = await deal(api, "bot1", "bot2", rules={"bot_delay": {"nanos": 50_000_000}, "turn_timeout": SHORT})
    view = await table.until(lambda view: view.version >= 7)
    await api.AbortGame(game_id=table.id)
    times = [events[0].time.ToMilliseconds() for events in versions(await table.events())[:7]]
    assert all(later - earlier >= 50 for earlier, later in pairwise(times))
    assert not view.HasField("deadline")


@pytest.mark.parametrize("level", ["BOT_LEVEL_EASY", "BOT_LEVEL_NORMAL", "BOT_LEVEL_EXPERT"])
async def test_bots_alone_play_to_the_end(api, level):
    players = [{"player_id": name, "bot": level} for name in "ab"]
    game_id = (await api.CreateGame(players=players, rules={"max_rounds": 1})).game.game_id
    async with api.WatchGame(game_id=game_id) as messages:
        last = [message async for message in messages][-1].game
    assert last.phase == pb.PHASE_FINISHED
    assert all(standing.bot for standing in last.outcome.standings)


async def test_a_suggestion_is_a_legal_move_and_changes_nothing(api):
    table = await opened(api, rules={"hints": True})
    for level in pb.BotLevel.values():
        hint = await api.SuggestMove(credential=table.tokens["ana"], game_id=table.id, level=level)
        view = await table.view("ana")
        assert hint.move in view.legal_moves
        assert hint.version == view.version == 5
    with refused("NOT_YOUR_TURN"):
        await api.SuggestMove(game_id=table.id, player_id="ben")
    with refused("INVALID_FIELD", field="level"):
        await api.SuggestMove(game_id=table.id, player_id="ana", level=4)


async def test_the_host_gets_suggestions_without_hints(api):
    table = await deal(api)
    assert (await api.SuggestMove(game_id=table.id, player_id="ana")).move.HasField("reveal")
