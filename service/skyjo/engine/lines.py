"""Columns and rows, and when their cards leave the grid."""

from typing import NamedTuple

from skyjo.engine.events import ColumnCleared, RowCleared
from skyjo.engine.grid import CLEARED, FACE_DOWN, GRID_SIZE, HEIGHT, WIDTH, Grid, face_up_cards
from skyjo.engine.rules import Clearing


class Line(NamedTuple):
    event: type[ColumnCleared | RowCleared]
    number: int
    slots: slice

    @property
    def positions(self) -> range:
        return range(GRID_SIZE)[self.slots]


COLUMNS = tuple(Line(ColumnCleared, column, slice(column, None, WIDTH)) for column in range(WIDTH))
ROWS = tuple(Line(RowCleared, row, slice(row * WIDTH, (row + 1) * WIDTH)) for row in range(HEIGHT))

# In the order in which they are judged.
LINES = {Clearing.COLUMNS: COLUMNS, Clearing.COLUMNS_AND_ROWS: COLUMNS + ROWS, Clearing.NONE: ()}


def without_matches(grid: Grid, clearing: Clearing) -> tuple[Grid, list[tuple[Line, list[int]]]]:
    """The grid once no line is left of two or more equal face-up cards, and each line that went, with its cards."""
    matches = []
    for line in LINES[clearing]:
        if FACE_DOWN in grid[line.slots]:
            continue
        cards = face_up_cards(grid[line.slots])
        if len(cards) > 1 and len(set(cards)) == 1:
            matches.append((line, cards))
            grid = tuple(CLEARED if position in line.positions else slot for position, slot in enumerate(grid))
    if not matches:
        return grid, []
    # A line that goes shortens those that cross it, which may then match too.
    grid, later = without_matches(grid, clearing)
    return grid, matches + later
