"""Whole games come out as they did for a separate program."""

import pytest
from google.protobuf.json_format import ParseDict

from skyjo.engine import Draw, Play, Seat, apply, new_game
from skyjo.engine.events import ColumnCleared, PileReshuffled, RoundScored, RowCleared
from skyjo.engine.moves import MOVE_NAMES
from skyjo.messages.requests import read_rules
from skyjo.v1 import game_pb2 as pb
from tests.engine.scenes import kinds
from tests.support.playthroughs import PLAYTHROUGHS

MOVES = {name: move for move, name in MOVE_NAMES.items()}


@pytest.mark.parametrize("given", PLAYTHROUGHS, ids=lambda given: given.seed)
def test_a_playthrough_ends_as_given(given):
    rules = read_rules(ParseDict(given.rules, pb.Rules()))
    game, history = new_game([Seat(name, name) for name in given.players], rules, given.seed)
    for player, kind, position in given.moves:
        move = Draw() if position is None else MOVES[kind](position)
        game, events = apply(game, Play(given.players.index(player), move))
        history += events
    assert {player.id: list(player.round_scores) for player in game.players} == given.round_scores
    assert [given.players[event.result.closer] for event in history if isinstance(event, RoundScored)] == given.closers
    assert [given.players[seat] for seat in game.outcome.winners] == given.winners
    assert (game.version, len(history)) == (given.version, given.events)
    assert kinds(history).count(ColumnCleared) == given.columns_cleared
    assert kinds(history).count(RowCleared) == given.rows_cleared
    assert kinds(history).count(PileReshuffled) == given.reshuffles
