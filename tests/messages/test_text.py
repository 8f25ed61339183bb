"""Names show as written in any script, and the text table says whom it waits for and follows the house rules."""

import unicodedata

import pytest

from skyjo.engine import BotLevel, KeepDrawn, Play, Reveal, Rules, Seat, apply, new_game
from skyjo.engine.names import printable, quoted, shown_name
from skyjo.engine.rules import Clearing, Doubling, LastTurns
from skyjo.messages.text import draw_table
from skyjo.tools.terminal.cards import name_of
from skyjo.tools.terminal.views import view_message
from tests.support.names import AS_WRITTEN, BLANK, ESCAPED
from tests.support.tables import play, table


def game_of(*seats, **rules):
    return new_game(seats, Rules(**rules), "skyjo")[0]


@pytest.mark.parametrize(("name", "shown"), [*((name, name) for name in AS_WRITTEN), *ESCAPED.items()])
def test_a_name_in_the_text_table_the_terminal_and_a_message(name, shown):
    view = view_message(game_of(Seat("ana", name), Seat(name, name)), None)
    lines = draw_table(view)
    assert lines[0].endswith(f"Waiting for ana and {shown}.")
    assert f"ana ({shown}): showing 0, total 0" in lines
    assert name_of(view, "ana") == f"{shown} (ana)"
    assert quoted(name) == f"'{shown}'"


def test_no_control_character_separator_or_change_of_direction_gets_through():
    directions = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    for letter in set(printable("".join(map(chr, range(0x10000))))):
        assert unicodedata.category(letter) not in {"Cc", "Cs", "Zl", "Zp"}
        assert unicodedata.bidirectional(letter) not in directions


@pytest.mark.parametrize("text", ["", "ana", "O'Neil", 'say "hi"', "'\"", "a\\nb", "a\nb\x00", " "])
def test_ascii_is_quoted_as_python_does(text):
    assert quoted(text) == repr(text)


@pytest.mark.parametrize("blank", BLANK)
def test_a_name_that_shows_nothing_gives_way_to_the_id_and_such_an_id_is_spelled_out(blank):
    assert shown_name(blank, "ana") == "ana"
    assert shown_name(f"{blank}A", "ana") == f"{blank}A"
    assert printable(blank).isascii()


@pytest.mark.parametrize("name", ["you", "bot", "away"])
def test_a_name_that_is_also_a_remark_is_shown(name):
    lines = draw_table(view_message(game_of(Seat("ana", name), Seat("ben", "ben")), None))
    assert f"ana ({name}): showing 0, total 0" in lines


def test_the_opening_names_who_has_yet_to_reveal_and_bots_too():
    game = game_of(Seat("ana", "ana"), Seat("bot", "bot", BotLevel.EASY), Seat("cleo", "cleo"))
    steps = (0, 0, "ana and bot and cleo"), (0, 1, "bot and cleo"), (2, 0, "bot and cleo"), (2, 1, "bot")
    for seat, position, late in steps:
        game, _ = apply(game, Play(seat, Reveal(position)))
        assert draw_table(view_message(game, None))[0].endswith(f"Everyone reveals two cards. Waiting for {late}.")


def test_only_the_grid_that_exists_is_drawn_and_the_opening_has_its_number_of_cards():
    game = game_of(Seat("ana", "ana"), Seat("ben", "ben"), rows=2, columns=2, opening_cards=1)
    lines = draw_table(view_message(play(game, "ana", Reveal(5)), None))
    assert lines[0].endswith("Everyone reveals one card. Waiting for ben.")
    assert lines[-3:] == ["ben: showing 0, total 0", "   0:[ ?]   1:[ ?]", "   4:[ ?]   5:[ ?]"]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({}, None),
        ({"target_score": 50, "last_turns": LastTurns.NOBODY}, None),
        ({"rows": 3, "columns": 1}, "3 by 1 grid"),
        ({"opening_cards": 3, "clearing": Clearing.NONE}, "open three cards, nothing clears"),
        ({"clearing": Clearing.COLUMNS_AND_ROWS, "closer_multiplier": 3}, "rows clear too, penalty sum x 3"),
        ({"closer_multiplier": 1, "closer_points": 5}, "penalty sum + 5"),
        ({"closer_multiplier": 1}, "no penalty"),
    ],
)
def test_house_rules_take_one_line_if_there_are_any(rules, said):
    lines = draw_table(view_message(game_of(Seat("ana", "ana"), Seat("ben", "ben"), **rules), None))
    assert [line for line in lines if "House rules" in line] == ([f"House rules: {said}."] if said else [])


@pytest.mark.parametrize(
    ("card", "rules", "scored"),
    [
        (9, Rules(), "18 (doubled)"),
        (9, Rules(closer_multiplier=3, closer_points=10), "37 (9 x 3 + 10)"),
        (9, Rules(closer_multiplier=1), "9"),
        (-1, Rules(closer_points=10), "9 (-1 + 10)"),
        (-1, Rules(closer_points=1, doubling=Doubling.ALWAYS), "-1 (-1 x 2 + 1)"),
    ],
)
def test_the_last_round_shows_the_penalty_that_was_paid(card, rules, scored):
    empty = "- - - -  - - - -  - - -"
    game = table(ana=f"{empty} {card}", ben=f"{empty} ?", closer="ana", turn="ben", drawn=-2, rules=rules)
    assert f"Round 1 scored: ana {scored}, ben -2." in draw_table(view_message(play(game, "ben", KeepDrawn(11)), None))


def test_a_rule_that_only_a_later_release_knows_is_shown_as_its_default():
    view = view_message(game_of(Seat("ana", "Ana"), Seat("ben", "Ben"), rows=2), 0)
    view.rules.clearing = 99
    assert "House rules: 2 by 4 grid." in draw_table(view)
