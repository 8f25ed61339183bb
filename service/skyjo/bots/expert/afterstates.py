"""What each move makes of the seat's grid and of the discard pile, for each card that the seat might hold."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.encoding import GONE, HIDDEN, UNKNOWN, VALUES, symbol
from skyjo.bots.scorer import MEAN_CARD, completions, expected_sum
from skyjo.engine import FACE_DOWN, Clearing, DiscardDrawn, Grid, KeepDrawn
from skyjo.engine.cards import COPIES
from skyjo.engine.grid import GRID_SIZE, WIDTH, card_positions, with_card
from skyjo.engine.lines import after_clearing

Symbols = NDArray[np.int8]

_CARDS = np.arange(VALUES, dtype=np.int8)[:, np.newaxis]
_EXPECTED_POINTS = np.array([*COPIES, MEAN_CARD, MEAN_CARD, 0])  # by symbol
_TURNED_UP = np.eye(GRID_SIZE, dtype=np.int8) * (UNKNOWN - HIDDEN)  # by position: what to add to a grid


class Placements(NamedTuple):
    """Says what placing a card would make of a grid. The arrays are by card and position."""

    grids: Symbols  # with the card face up there, and without the lines that it clears
    cleared: Symbols  # the last card to clear, or GONE


class Afterstates(NamedTuple):
    """Holds the seat's grid and the top discard as each move would leave them. The arrays are by card and move."""

    moves: list[KeepDrawn | DiscardDrawn]
    grids: Symbols
    tops: Symbols


@lru_cache(maxsize=256)
def placements(grid: Grid, clearing: Clearing) -> Placements:
    """Tries every card at every position of the grid."""
    grids = np.empty((VALUES, GRID_SIZE, GRID_SIZE), np.int8)
    grids[:] = np.array([*map(symbol, grid)], np.int8)
    grids.reshape(VALUES, -1)[:, :: GRID_SIZE + 1] = _CARDS
    cleared = np.full((VALUES, GRID_SIZE), GONE, np.int8)
    for position, card in completions(grid, clearing):
        left, lines = after_clearing(with_card(grid, position, card), clearing)
        _, last_cards = lines[-1]
        at = symbol(card), position
        grids[at], cleared[at] = [symbol(slot) for slot in left], symbol(last_cards[0])
    return Placements(grids, cleared)


def afterstates_of(grid: Grid, clearing: Clearing, must_turn_up: bool) -> Afterstates:
    """Tries every card with each move that is worth telling apart: first the keeps, then the discards."""
    keeps = [at for at in _distinct_positions(grid, clearing) if grid[at] == FACE_DOWN or not must_turn_up]
    reveals = [at for at in keeps if grid[at] == FACE_DOWN]
    grids, tops = (array.take(keeps + reveals, axis=1) for array in placements(grid, clearing))

    replaced = np.array([UNKNOWN if grid[at] == FACE_DOWN else symbol(grid[at]) for at in keeps], np.int8)
    np.copyto(tops[:, : len(keeps)], replaced, where=tops[:, : len(keeps)] == GONE)
    grids[:, len(keeps) :] = np.array([*map(symbol, grid)], np.int8) + _TURNED_UP[reveals]
    tops[:, len(keeps) :] = _CARDS
    return Afterstates([*map(KeepDrawn, keeps), *map(DiscardDrawn, reveals)], grids, tops)


def points_saved_in(grids: Symbols, before: Grid) -> NDArray[np.float64]:
    """Returns how far the expected sum of each of the grids is below that of `before`."""
    saved: NDArray[np.float64] = expected_sum(before) - _EXPECTED_POINTS[grids].sum(axis=-1)
    return saved


def _distinct_positions(grid: Grid, clearing: Clearing) -> list[int]:
    """Returns the positions that are worth trying. Unless rows clear, equal slots of equal columns count once."""
    if clearing is Clearing.COLUMNS_AND_ROWS:
        return card_positions(grid)
    columns = [tuple(sorted(map(symbol, grid[number::WIDTH]))) for number in range(WIDTH)]
    first_of_kind: dict[object, int] = {}
    for position in card_positions(grid):
        first_of_kind.setdefault((grid[position], columns[position % WIDTH]), position)
    return list(first_of_kind.values())
