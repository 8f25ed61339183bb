"""Names show as written in any script, and the text table says whom it waits for."""

import unicodedata

import pytest

from skyjo.engine import BotLevel, Play, Reveal, Rules, Seat, apply, new_game
from skyjo.engine.names import printable, quoted, shown_name
from skyjo.games.text import draw_table
from skyjo.tools.terminal.cards import name_of
from skyjo.tools.terminal.views import view_message
from tests.support.names import AS_WRITTEN, BLANK, ESCAPED


def game_of(*seats):
    return new_game(seats, Rules(), "skyjo")[0]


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
