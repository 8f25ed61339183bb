"""Names show as written in any script, and the text table says whom it waits for and follows the rules and clocks."""

import re
import unicodedata

import pytest

from skyjo.engine import (
    AddTime,
    BotLevel,
    DiscardDrawn,
    Draw,
    KeepDrawn,
    Leave,
    LeaveReason,
    Play,
    Reveal,
    Rules,
    Seat,
    SetAway,
    apply,
    new_game,
)
from skyjo.engine.names import printable, quoted, shown_name
from skyjo.engine.rules import Clearing, Doubling, LastTurns, OnLeave
from skyjo.messages.text import draw_table
from skyjo.tools.terminal.cards import name_of
from skyjo.tools.terminal.drawing import score_sheet
from skyjo.tools.terminal.views import view_message
from tests.support.names import AS_WRITTEN, BLANK, ESCAPED
from tests.support.tables import OPENED, play, table
from tests.tools.terminal.showing import printed

PEOPLE = Seat("ana", "ana"), Seat("ben", "ben")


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


def at(game, viewer, now):
    view = view_message(game, viewer)
    view.server_time.FromMilliseconds(now)
    return view


def clocks_in(view):
    return re.findall(r"(?:Time left:|bank) ([\d:]+)", "\n".join(draw_table(view)))


def test_a_bank_counts_down_after_the_turns_own_time_and_the_time_left_is_the_viewers_own():
    game = game_of(*PEOPLE, Seat("bot", "bot", BotLevel.EASY), time_bank=60_000, opening_timeout=10_000)
    game, _ = apply(game, AddTime(1, 30_000))
    assert clocks_in(at(game, 1, now=4000)) == ["96", "60", "90"]
    assert clocks_in(at(game, 1, now=25_000)) == ["75", "45", "75"]
    assert clocks_in(at(game, None, now=25_000)) == ["45", "45", "75"]
    game = play(game, "ben", Reveal(0), Reveal(1), now=25_000)
    assert clocks_in(at(game, 1, now=50_000)) == ["20", "20", "75"]


def test_the_time_to_start_does_not_shrink_a_bank():
    assert clocks_in(at(game_of(*PEOPLE, time_bank=90_000, start_timeout=20_000), 0, now=5000)) == ["15", "90", "90"]


def after_stand_in_turns(turns, **rules):
    game, _ = apply(table(ana=OPENED, rules=Rules(on_leave=OnLeave.FORFEIT, **rules)), SetAway(0, True))
    for position in range(2, 2 + turns):
        for name in "ana", "ben":
            game = play(game, name, Draw(), DiscardDrawn(position))
    return game


@pytest.mark.parametrize(
    ("turns", "most", "said"),
    [
        (0, None, []),
        (0, 2, ["A bot may play 2 turns for ana."]),
        (1, 2, ["A bot played 1 turn for ana, and may play 1 more."]),
        (2, 2, ["A bot played 2 turns for ana, and may play no more."]),
        (2, None, ["A bot played 2 turns for ana."]),
    ],
)
def test_a_stand_ins_turns_are_counted_against_the_limit_that_the_view_has(turns, most, said):
    lines = draw_table(view_message(after_stand_in_turns(turns, max_stand_in_turns=most), None))
    assert [line for line in lines if line.startswith("A bot")] == said


def test_who_left_for_want_of_stand_in_turns_is_told_apart_in_the_text_table_and_the_score_sheet():
    game, _ = apply(after_stand_in_turns(2, max_stand_in_turns=2), Leave(0, LeaveReason.AWAY))
    view = view_message(game, None)
    assert "left: away with no stand-in turns left" in "".join(draw_table(view))
    assert printed(lambda _: score_sheet(view)).splitlines()[-4:-2] == [
        "A bot played 2 turns for Ana.",
        "Ana lost the seat by staying away with no stand-in turns left.",
    ]


def test_a_forfeit_that_nobody_wins_is_not_blamed_on_a_no_show():
    view = view_message(apply(game_of(*PEOPLE, on_leave=OnLeave.FORFEIT), Leave(0))[0], None)
    assert draw_table(view)[0].endswith("no winner: a forfeit cannot go to somebody who never moved.")
    assert printed(lambda _: score_sheet(view)).splitlines()[-2:] == [
        "ana resigned.",
        "A forfeit cannot go to somebody who never moved. Nobody won.",
    ]
