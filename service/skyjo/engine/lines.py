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
_SLOTS_THROUGH = {
    clearing: [[line.slots for line in lines if position in line.positions] for position in range(GRID_SIZE)]
    for clearing, lines in LINES.items()
}


def _is_match(slots: Grid) -> bool:
    """Two or more cards, all face up and equal."""
    return FACE_DOWN not in slots and len({*slots, CLEARED}) == 2 and len(slots) - slots.count(CLEARED) > 1


def has_match_at(grid: Grid, position: int, clearing: Clearing) -> bool:
    for slots in _SLOTS_THROUGH[clearing][position]:  # noqa: SIM110, since a generator would double the cost
        if _is_match(grid[slots]):
            return True
    return False


def without_matches(grid: Grid, clearing: Clearing) -> tuple[Grid, list[tuple[Line, list[int]]]]:
    """The grid once no line is left that matches, and each line that went, with its cards."""
    matches = []
    for line in LINES[clearing]:
        if _is_match(grid[line.slots]):
            matches.append((line, face_up_cards(grid[line.slots])))
            grid = tuple(CLEARED if position in line.positions else slot for position, slot in enumerate(grid))
    if not matches:
        return grid, []
    # A line that goes shortens those that cross it, which may then match too.
    grid, later = without_matches(grid, clearing)
    return grid, matches + later
