"""The expert: a small network values the table after each turn that it could play.

`trainer` learns the weights, and has a copy of this package in Rust. `make check-trainer` checks that the two
agree.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert import network
from skyjo.bots.expert.columns import ID_OF, options_in
from skyjo.bots.expert.encoding import symbol
from skyjo.bots.expert.network import Floats
from skyjo.bots.expert.situation import Situation
from skyjo.bots.pace import must_hurry
from skyjo.engine import FACE_DOWN, DiscardDrawn, Draw, KeepDrawn, Move, Phase, Table, TakeDiscard, View
from skyjo.engine.grid import WIDTH


class Evaluation(NamedTuple):
    moves: list[KeepDrawn | DiscardDrawn]
    values: Floats  # a row for each card that the seat might hold, and a column for each move
    draw_value: float  # the value of the best move, averaged over what a draw may bring


def choose_move(view: View) -> Move:
    if view.table.phase is Phase.OPENING:
        return view.legal_moves[0]
    moves, values, draw_value = evaluate(view)
    if view.drawn is not None:
        return moves[int(values[symbol(view.drawn)].argmax())]
    with_top = values[symbol(view.table.discard_pile[-1])].tolist()
    best = max((number for number, move in enumerate(moves) if isinstance(move, KeepDrawn)), key=with_top.__getitem__)
    return TakeDiscard(moves[best].position) if with_top[best] > draw_value else Draw()


def evaluate(view: View) -> Evaluation:
    # The fields that a draw changes are reset, so that both decisions of a turn share one cache entry.
    return _evaluate(view.table._replace(version=0, phase=Phase.CHOOSING, draw_pile_size=0), view.seat)


@lru_cache(maxsize=256)
def _evaluate(table: Table, seat: int) -> Evaluation:
    situation = Situation(table, seat)
    grid = table.players[seat].grid
    symbols = tuple(map(symbol, grid))
    columns = [symbols[number::WIDTH] for number in range(WIDTH)]
    hurry = must_hurry(table)
    options = [
        (number, option)
        for number, column in enumerate(columns)
        for option in options_in(column)
        if option.turns_up or not hurry
    ]
    column_ids, tops = np.array([option.results for _, option in options]).transpose(1, 2, 0)
    face_down = grid.count(FACE_DOWN)

    # The first layer is a sum, so each move changes only the terms of what it touches.
    before = situation.columns(np.array([ID_OF[tuple(sorted(column))] for column in columns]))
    without = situation.context() + before.sum(axis=0) - before
    untouched = without.take([number for number, _ in options], axis=0)
    sums = situation.columns(column_ids)
    sums += situation.tops().take(tops, axis=0)
    sums += untouched + situation.face_down([face_down - option.turns_up for _, option in options])

    moves = [option.kind(WIDTH * option.row + number) for number, option in options]
    values = network.values(sums)
    return Evaluation(moves, values, float(situation.chances @ values.max(axis=1)))
