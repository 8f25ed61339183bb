"""A record holds its house rules, and is replayed by them."""

import pytest
from google.protobuf.json_format import MessageToJson

from skyjo.engine import Clearing, DiscardDrawn, Draw, Play, Reveal, Rules, Seat, apply, new_game
from tests.support.random_games import START
from tests.tools.verify.records import record_of, skyjo_verify

HOUSE_RULES = {
    "rows": 2,
    "columns": 3,
    "opening_cards": 5,
    "clearing": Clearing.COLUMNS_AND_ROWS,
    "closer_multiplier": 3,
    "closer_points": 10,
}


@pytest.fixture
def record():
    """Ana's row of 7s clears in the opening. She then closes with 26, against 15."""
    rules, deck = Rules(max_rounds=1, **HOUSE_RULES), (7, 7, 7, 5, 9, 12, 0, 1, 2, 3, 4, 5)
    game, _ = new_game([Seat("ana", "Ana"), Seat("ben", "Ben")], rules, "seed", [deck], START)
    opening = [Play(seat, Reveal(position)) for seat in (0, 1) for position in (0, 1, 2, 4, 5)]
    versions = [None]
    for play in *opening, *(Play(seat, move) for seat in (0, 1) for move in (Draw(), DiscardDrawn(6))):
        game, events = apply(game, play, START)
        versions.append((game, play, events, START))
    return record_of(versions)


def test_a_record_with_house_rules_and_a_stacked_deck_verifies(record):
    result = skyjo_verify(MessageToJson(record))
    assert (result.exit_code, result.stderr) == (0, "")
    assert ["Total", "88", "15"] in map(str.split, result.stdout.splitlines())


@pytest.mark.parametrize("rule", HOUSE_RULES)
def test_a_changed_or_dropped_house_rule_fails(record, rule):
    setattr(record.rules, rule, HOUSE_RULES[rule] + 1)
    assert skyjo_verify(MessageToJson(record)).exit_code == 1
    record.rules.ClearField(rule)
    assert skyjo_verify(MessageToJson(record)).exit_code == 1
