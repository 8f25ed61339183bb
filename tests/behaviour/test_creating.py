import asyncio
import secrets
from hashlib import sha256

import pytest

from skyjo.engine import Rules
from skyjo.messages.values import rules_message
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import KNOWN_DECK, deal, kinds, seats

TWO = seats("ana", "ben")


async def test_a_new_game_has_the_default_rules_and_shows_no_card(api):
    created = await api.CreateGame(players=[*TWO, *seats("bot")], rules={"bot_delay": {"seconds": 10}})
    game = created.game
    assert (game.version, game.round, game.phase, game.draw_pile_size) == (1, 1, pb.PHASE_OPENING, 149 - 36)
    assert all(list(player.grid) == [pb.Slot(state=pb.SLOT_STATE_FACE_DOWN)] * 12 for player in game.players)
    assert [player.display_name for player in game.players] == ["ana", "ben", "bot"]
    assert game.rules == rules_message(Rules(bot_delay=10_000, max_stand_in_turns=0))
    defaults = pb.Rules(
        target_score=100,
        starter=pb.STARTER_HIGHEST_SUM,
        doubling=pb.DOUBLING_POSITIVE_ONLY,
        last_turns=pb.LAST_TURNS_EVERYONE_ELSE,
        on_max_timeouts=pb.ON_MAX_TIMEOUTS_LEAVE,
        on_leave=pb.ON_LEAVE_PLAY_ON,
        rows=3,
        columns=4,
        opening_cards=2,
        clearing=pb.CLEARING_COLUMNS,
        closer_multiplier=2,
        closer_points=0,
    )
    assert [field for field in defaults.ListFields() if field not in game.rules.ListFields()] == []
    assert set(created.seat_tokens) == {"ana", "ben"}
    assert not (game.custom_deal or game.viewer_id or game.legal_moves or game.HasField("deadline"))
    assert kinds((await api.ListEvents(game_id=game.game_id)).events) == ["round_dealt"]


async def test_a_smaller_grid_keeps_its_twelve_slots_and_takes_only_its_own_cards_from_a_stacked_deck(api):
    rules = {"rows": 2, "columns": 2, "opening_cards": 1}
    table = await deal(api, rules=rules, decks=[{"cards": [1, 2, 3, 4, 5, 6, 7, 8, 9]}])
    view = await table.view("ben")
    states = [pb.SLOT_STATE_FACE_DOWN if at in (0, 1, 4, 5) else pb.SLOT_STATE_CLEARED for at in range(12)]
    assert [[slot.state for slot in player.grid] for player in view.players] == [states] * 2
    assert (view.discard_top, view.draw_pile_size, [move.reveal for move in view.legal_moves]) == (9, 141, [0, 1, 4, 5])
    with refused("SLOT_CLEARED"):
        await table.move("ana", {"reveal": 2})
    await table.move("ana", {"reveal": 4})
    view = (await table.move("ben", {"reveal": 5})).game
    assert ([player.visible_score for player in view.players], view.current_player_id) == ([3, 8], "ben")


async def test_games_without_a_seed_get_secret_ones_of_their_own(api):
    seeds = set()
    for _ in range(2):
        table = await deal(api)
        game = (await api.AbortGame(game_id=table.id)).game
        assert len(bytes.fromhex(game.outcome.seed)) == 32
        assert sha256(game.outcome.seed.encode()).hexdigest() == game.seed_commitment
        seeds.add(game.outcome.seed)
    assert len(seeds) == 2


@pytest.mark.parametrize("fields", [{"seed": "skyjo"}, {"decks": KNOWN_DECK}])
async def test_a_chosen_deal_is_announced(api, fields):
    assert (await api.CreateGame(players=TWO, **fields)).game.custom_deal


async def test_ids_and_names_are_kept_exactly(api):
    ids = [" ana ", "ANA", "a{b}:c\n\x1b[2J\x00", "花" * 128]
    table = await deal(api, *ids)
    for player_id in ids:
        assert (await table.move(player_id, {"reveal": 0})).game.viewer_id == player_id
        assert (await table.view(player_id)).viewer_id == player_id
    text = (await api.GetGame(game_id=table.id, include_text=True)).text
    assert all(line.isprintable() for line in text)


async def test_labels_are_for_the_host_alone(api):
    table = await deal(api, labels={"ladder": "gold"})
    assert (await api.GetGame(game_id=table.id)).summary.labels == {"ladder": "gold"}
    assert "gold" not in str(await api.GetGame(credential=table.tokens["ana"], game_id=table.id))


async def test_a_repeat_returns_the_game_as_it_is_now_with_its_current_tokens(api):
    table = await deal(api, rules={"turn_timeout": {"seconds": 60}})
    await table.move("ana", {"reveal": 0})
    rotated = await api.IssueToken(game_id=table.id, player_id="ben", rotate=True)
    spelled_out = {"turn_timeout": {"seconds": 60}, "opening_timeout": {"seconds": 60}, "target_score": 100, "rows": 3}
    players = [{"player_id": "ana", "display_name": "ana"}, {"player_id": "ben"}]
    again = await api.CreateGame(game_id=table.id, players=players, rules=spelled_out)
    assert (again.game.version, again.duplicate) == (2, True)
    assert again.seat_tokens == {"ana": table.tokens["ana"], "ben": rotated.token}


async def test_a_repeat_is_recognised_after_one_player_left_and_another_went_away(api):
    table = await deal(api)
    await api.LeaveGame(game_id=table.id, player_id="ben")
    await api.SetAway(game_id=table.id, player_id="ana", away=True)
    assert (await api.CreateGame(game_id=table.id, players=TWO)).seat_tokens == table.tokens


async def test_copies_sent_at_once_make_one_game(api):
    game_id = secrets.token_hex(8)
    answers = await asyncio.gather(*(api.CreateGame(game_id=game_id, players=TWO) for _ in range(6)))
    assert sum(not answer.duplicate for answer in answers) == 1
    for answer in answers:
        answer.ClearField("duplicate")
    assert all(answer == answers[0] for answer in answers)


@pytest.mark.parametrize(
    "other",
    [
        {"players": TWO[::-1]},
        {"rules": {"hints": True}},
        {"labels": {"a": "b"}},
        {"seed": "s"},
        {"decks": KNOWN_DECK},
        {"notify_after": {}},
        {"seal_deal": True},
    ],
    ids=lambda fields: next(iter(fields)),
)
async def test_an_id_is_not_given_to_another_game(api, other):
    table = await deal(api)
    with refused("GAME_ID_TAKEN") as caught:
        await api.CreateGame(game_id=table.id, **{"players": TWO} | other)
    assert f"differs in: {next(iter(other))}." in caught.value.message


INVALID = [
    ("players", {"players": seats("ana")}),
    ("players", {"players": seats(*"abcdefghi")}),
    ("players[1].player_id", {"players": seats("ana", "ana")}),
    ("players[1].player_id", {"players": seats("ana", "")}),
    ("players[0].player_id", {"players": seats("a" * 129, "ben")}),
    ("players[2].display_name", {"players": [*TWO, {"player_id": "c", "display_name": "c" * 65}]}),
    ("players[2].bot", {"players": [*TWO, {"player_id": "c", "bot": 9}]}),
    ("players[2].bot", {"players": [*TWO, {"player_id": "c", "bot": 0}]}),
    *(("game_id", {"game_id": game_id}) for game_id in ("-a", "a b", "a{1}", "a\n", "é", "a" * 129)),
    ("seed", {"seed": "s" * 129}),
    ("labels", {"labels": {str(number): "" for number in range(17)}}),
    ("labels", {"labels": {"a": "x" * 257}}),
    ("decks", {"decks": [{}] * 101}),
    ("decks[1].cards", {"decks": [{}, {"cards": [-2] * 6}]}),
    ("decks[0].cards", {"decks": [{"cards": [13]}]}),
    *(
        (f"rules.{name}", {"rules": {name: value}})
        for name, value in [
            ("target_score", 0),
            ("target_score", 1001),
            ("max_rounds", -1),
            ("max_rounds", 101),
            ("max_timeouts", 101),
            ("starter", 3),
            ("doubling", -1),
            ("last_turns", 4),
            ("turn_timeout", {}),
            ("turn_timeout", {"nanos": 99_999_999}),
            ("opening_timeout", {"seconds": 7 * 86400 + 1}),
            ("bot_delay", {"seconds": 11}),
            ("bot_delay", {"seconds": -1}),
            ("rows", 0),
            ("rows", 4),
            ("columns", 0),
            ("columns", 5),
            ("opening_cards", 0),
            ("opening_cards", 12),
            ("clearing", 4),
            ("closer_multiplier", 0),
            ("closer_multiplier", 11),
            ("closer_points", -1),
            ("closer_points", 101),
        ]
    ),
    ("rules.columns", {"rules": {"rows": 1, "columns": 1, "opening_cards": 1}}),
    ("rules.opening_cards", {"rules": {"rows": 1, "columns": 2}}),
    ("rules.opening_cards", {"rules": {"rows": 2, "columns": 2, "opening_cards": 4}}),
]


async def test_what_is_wrong_in_any_game_is_refused_by_its_field(api):
    for field, fields in INVALID:
        with refused("INVALID_FIELD", field=field) as caught:
            await api.CreateGame(**{"players": TWO} | fields)
        assert caught.value.status == "INVALID_ARGUMENT"
        assert caught.value.message.startswith(field)
