"""What each move makes of the seat's grid and of the discard pile, for each card that the seat might hold."""

from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.encoding import UNKNOWN, VALUES, symbol
from skyjo.bots.expert.network import Indices
from skyjo.bots.scorer import completions
from skyjo.engine import FACE_DOWN, Clearing, DiscardDrawn, Grid, KeepDrawn
from skyjo.engine.grid import WIDTH, card_positions, with_card
from skyjo.engine.lines import without_matches

_HELD = np.arange(VALUES)[:, np.newaxis]


class Outcomes(NamedTuple):
    """The arrays hold symbols, and have a row for each card and a column for each move."""

    moves: list[KeepDrawn | DiscardDrawn]
    grids: Indices
    tops: Indices


def outcomes_of(grid: Grid, clearing: Clearing, must_turn_up: bool) -> Outcomes:
    keeps = [at for at in _distinct_positions(grid, clearing) if grid[at] == FACE_DOWN or not must_turn_up]
    reveals = [at for at in keeps if grid[at] == FACE_DOWN]
    moves: list[KeepDrawn | DiscardDrawn] = [*map(KeepDrawn, keeps), *map(DiscardDrawn, reveals)]

    grids = np.empty((VALUES, len(moves), len(grid)), np.intp)
    grids[:] = [symbol(slot) for slot in grid]
    grids[:, range(len(keeps)), keeps] = _HELD
    grids[:, range(len(keeps), len(moves)), reveals] = UNKNOWN
    tops = np.empty((VALUES, len(moves)), np.intp)
    tops[:, : len(keeps)] = [UNKNOWN if grid[at] == FACE_DOWN else symbol(grid[at]) for at in keeps]
    tops[:, len(keeps) :] = _HELD

    for position, card in completions(grid, clearing):
        if position in keeps:
            left, matches = without_matches(with_card(grid, position, card), clearing)
            _, last_cards = matches[-1]
            at = symbol(card), keeps.index(position)
            grids[at], tops[at] = [symbol(slot) for slot in left], symbol(last_cards[0])
    return Outcomes(moves, grids, tops)


def _distinct_positions(grid: Grid, clearing: Clearing) -> list[int]:
    """Unless rows clear, equal slots of equal columns count once."""
    if clearing is Clearing.COLUMNS_AND_ROWS:
        return card_positions(grid)
    columns = [tuple(sorted(map(symbol, grid[number::WIDTH]))) for number in range(WIDTH)]
    first_of_kind: dict[object, int] = {}
    for position in card_positions(grid):
        first_of_kind.setdefault((grid[position], columns[position % WIDTH]), position)
    return list(first_of_kind.values())
