import asyncio

import pytest
from google.protobuf.json_format import ParseDict

from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, deal, kinds, opened
from tests.support.playthroughs import PLAYTHROUGHS

# Sessions play one game only: the shortest in which both columns and rows clear.
FIRST_GAME, *OTHER_GAMES = sorted(PLAYTHROUGHS, key=lambda game: (not game.rows_cleared, len(game.moves)))


async def test_a_whole_game_comes_out_as_another_program_played_it(api):
    await play_and_compare(api, FIRST_GAME)


@pytest.mark.not_in_sessions
@pytest.mark.parametrize("game", OTHER_GAMES, ids=lambda game: game.seed)
async def test_more_games_come_out_as_another_program_played_them(api, game):
    await play_and_compare(api, game)


async def play_and_compare(api, game):
    table = await deal(api, *game.players, seed=game.seed, rules=ParseDict(game.rules, pb.Rules()))
    for player, kind, position in game.moves:
        view = (await table.move(player, DRAW if kind == "draw" else {kind: position})).game
    events = await table.events()
    assert {player.player_id: list(player.round_scores) for player in view.players} == game.round_scores
    assert (view.phase, view.version, list(view.outcome.winner_ids)) == (pb.PHASE_FINISHED, game.version, game.winners)
    assert [event.player_id for event in events if event.HasField("round_closed")] == game.closers
    counts = len(events), *map(kinds(events).count, ["column_cleared", "row_cleared", "pile_reshuffled"])
    assert counts == (game.events, game.columns_cleared, game.rows_cleared, game.reshuffles)
    record = (await api.GetRecord(credential=table.spectator, game_id=table.id)).record
    assert [(step.player_id, step.move.WhichOneof("kind")) for step in record.steps] == [m[:2] for m in game.moves]
    assert [step.version for step in record.steps] == list(range(2, game.version + 1))
    assert record.outcome == view.outcome


async def test_a_drawn_card_is_shown_to_its_player_alone(api):
    table = await opened(api)
    answer = await table.move("ana", DRAW)
    assert answer.game.drawn_card == answer.events[0].card_drawn.value == 10
    assert (await table.events("ana"))[-1] == answer.events[0]
    for viewer in "ben", "":
        assert not (await table.view(viewer)).HasField("drawn_card")
        assert not (await table.events(viewer))[-1].card_drawn.HasField("value")


async def test_events_say_who_made_the_change(api):
    table = await deal(api)
    by_token = await table.move("ana", {"reveal": 0})
    by_host = await api.MakeMove(game_id=table.id, player_id="ana", move={"reveal": 1})
    assert [answer.events[0].actor for answer in (by_token, by_host)] == [ev.ACTOR_PLAYER, ev.ACTOR_HOST]


async def test_a_refused_move_changes_nothing_and_the_next_one_works(api):
    table = await opened(api)
    for player, move, reason in [
        ("ben", DRAW, "NOT_YOUR_TURN"),
        ("ana", {"keep_drawn": 0}, "WRONG_PHASE"),
        ("ana", {"discard_drawn": 2}, "WRONG_PHASE"),
        ("ana", {"reveal": 2}, "WRONG_PHASE"),
        ("ben", {"take_discard": 12}, "INVALID_FIELD"),
        ("ana", {"take_discard": -1}, "INVALID_FIELD"),
        ("ana", {}, "INVALID_FIELD"),
    ]:
        with refused(reason):
            await table.move(player, move)
    assert (await table.move("ana", DRAW)).game.version == 6
    for move, reason in (
        (DRAW, "WRONG_PHASE"),
        ({"take_discard": 0}, "WRONG_PHASE"),
        ({"discard_drawn": 0}, "CARD_FACE_UP"),
    ):
        with refused(reason):
            await table.move("ana", move)
    assert (await table.view()).version == 6


async def test_a_cleared_column_takes_no_more_moves(api):
    table = await deal(api, decks=[{"cards": [5, 0, 0, 0, 5, 0, 0, 0, 9, 0, 0, 0, *[1] * 6, *[2] * 6, 5]}])
    for player, position in ("ana", 0), ("ana", 4), ("ben", 0), ("ben", 1):
        await table.move(player, {"reveal": position})
    answer = await table.move("ana", {"take_discard": 8})
    assert kinds(answer.events) == ["card_swapped", "column_cleared", "turn_started"]
    assert (answer.game.discard_top, answer.game.discard_pile_size) == (5, 4)
    await table.move("ben", {"take_discard": 0})
    with refused("SLOT_CLEARED"):
        await table.move("ana", {"take_discard": 4})


async def test_who_has_opened_waits_for_the_others(api):
    table = await deal(api)
    await table.move("ana", {"reveal": 0})
    with refused("CARD_FACE_UP"):
        await table.move("ana", {"reveal": 0})
    await table.move("ana", {"reveal": 1})
    for move in {"reveal": 2}, DRAW:
        with refused("NOT_YOUR_TURN"):
            await table.move("ana", move)


async def test_last_reveals_at_the_same_moment_start_one_turn(api):
    table = await deal(api)
    for position in 0, 1:
        await asyncio.gather(*(table.move(player, {"reveal": position}, seen_version=1) for player in table.tokens))
    assert kinds(await table.events()) == ["round_dealt", *["card_revealed"] * 4, "turn_started"]


async def test_a_move_chosen_before_its_decision_began_is_stale(api):
    table = await opened(api)
    with refused("STALE_VERSION", version="5") as caught:
        await table.move("ana", DRAW, seen_version=4)
    assert caught.value.status == "ABORTED"
    await table.move("ana", DRAW, seen_version=5)
    with refused("STALE_VERSION", version="6"):  # before WRONG_PHASE
        await table.move("ana", DRAW, seen_version=5)
    with refused("NOT_YOUR_TURN"):  # before STALE_VERSION
        await table.move("ben", DRAW, seen_version=1)
    with refused("VERSION_AHEAD"):  # before NOT_YOUR_TURN
        await table.move("ben", DRAW, seen_version=7)


async def test_another_players_leaving_does_not_make_a_move_stale(api):
    table = await opened(api)
    await api.LeaveGame(game_id=table.id, player_id="ben")
    assert (await table.move("ana", DRAW, seen_version=5)).game.version == 7


async def test_a_repeated_request_gets_its_own_events_and_the_view_of_now(api):
    table = await opened(api)
    first = await table.move("ana", DRAW, request_id="r")
    await table.move("ana", {"keep_drawn": 3})
    await api.AbortGame(game_id=table.id)
    by_token = await table.move("ana", DRAW, request_id="r", seen_version=999)
    by_host = await api.MakeMove(game_id=table.id, player_id="ana", move=DRAW, request_id="r")
    assert not first.duplicate
    for again in by_token, by_host:
        assert (again.duplicate, again.events, again.game.version) == (True, first.events, 8)


async def test_a_request_id_belongs_to_one_move_of_one_player(api):
    table = await deal(api)
    with refused("WRONG_PHASE"):
        await table.move("ana", DRAW, request_id="r")
    assert not (await table.move("ana", {"reveal": 0}, request_id="r")).duplicate
    assert not (await table.move("ben", {"reveal": 0}, request_id="r")).duplicate
    with refused("REQUEST_ID_REUSED"):
        await table.move("ana", {"reveal": 1}, request_id="r")


async def test_fields_that_are_wrong_in_any_game_come_before_the_game_is_looked_for(api):
    move = {"game_id": "missing", "player_id": "ana", "move": DRAW}
    for field, value in ("player_id", ""), ("player_id", "p" * 129), ("request_id", "r" * 129), ("seen_version", -1):
        with refused("INVALID_FIELD", field=field):
            await api.MakeMove(**move | {field: value})
    with refused("GAME_NOT_FOUND"):
        await api.MakeMove(**move)


async def test_the_text_shows_positions_and_what_to_send_next(api):
    table = await opened(api)
    assert list((await table.move("ana", DRAW, include_text=True)).text) == [
        "Round 1, version 6. ana keeps or discards a drawn card.",
        "Discard: 5. Draw pile: 124 cards. You drew: 10.",
        "",
        "ana (you): showing 23, total 0",
        "   0:[12]   1:[11]   2:[ ?]   3:[ ?]",
        "   4:[ ?]   5:[ ?]   6:[ ?]   7:[ ?]",
        "   8:[ ?]   9:[ ?]  10:[ ?]  11:[ ?]",
        "",
        "ben: showing 3, total 0",
        "   0:[ 1]   1:[ 2]   2:[ ?]   3:[ ?]",
        "   4:[ ?]   5:[ ?]   6:[ ?]   7:[ ?]",
        "   8:[ ?]   9:[ ?]  10:[ ?]  11:[ ?]",
        "",
        "Your moves:",
        "  keepDrawn: 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11  (swap the drawn card with a card)",
        "  discardDrawn: 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11  (discard it and turn a card up)",
    ]
    assert not (await api.GetGame(game_id=table.id)).text


async def test_events_come_in_pages_of_whole_versions(api):
    table = await opened(api)
    page = await api.ListEvents(game_id=table.id, after_version=1, page_size=3)
    assert ([event.version for event in page.events], page.has_more) == ([2, 3, 4], True)
    page = await api.ListEvents(game_id=table.id, after_version=4, page_size=1)
    assert (kinds(page.events), page.has_more) == (["card_revealed", "turn_started"], False)
    assert not (await api.ListEvents(game_id=table.id, after_version=5, page_size=2**31 - 1)).events
    with refused("VERSION_AHEAD"):
        await api.ListEvents(game_id=table.id, after_version=6)
    with refused("INVALID_FIELD", field="page_size"):
        await api.ListEvents(game_id=table.id, page_size=-1)
