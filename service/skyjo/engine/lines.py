"""Columns and rows, and when their cards leave the grid."""

from typing import NamedTuple

from skyjo.engine.events import ColumnCleared, RowCleared
from skyjo.engine.grid import CLEARED, FACE_DOWN, GRID_SIZE, HEIGHT, WIDTH, Grid, face_up_cards
from skyjo.engine.rules import Clearing


class Line(NamedTuple):
    """Describes one column or row: where its slots are in a grid, and which event tells that it has cleared."""

    event: type[ColumnCleared | RowCleared]
    number: int
    slots: slice

    @property
    def positions(self) -> range:
        return range(GRID_SIZE)[self.slots]


COLUMNS = tuple(Line(ColumnCleared, column, slice(column, None, WIDTH)) for column in range(WIDTH))
ROWS = tuple(Line(RowCleared, row, slice(row * WIDTH, (row + 1) * WIDTH)) for row in range(HEIGHT))

# These are the lines that can clear under each rule, in the order in which they are judged.
LINES = {Clearing.COLUMNS: COLUMNS, Clearing.COLUMNS_AND_ROWS: COLUMNS + ROWS, Clearing.NONE: ()}
_SLOTS_THROUGH = {
    clearing: [[line.slots for line in lines if position in line.positions] for position in range(GRID_SIZE)]
    for clearing, lines in LINES.items()
}


def _clears(slots: Grid) -> bool:
    """Says whether a line clears: it has two or more cards, all face up and equal."""
    return FACE_DOWN not in slots and len({*slots, CLEARED}) == 2 and len(slots) - slots.count(CLEARED) > 1


def clears_at(grid: Grid, position: int, clearing: Clearing) -> bool:
    """Says whether a line through this position clears. That is quicker than judging the whole grid."""
    for slots in _SLOTS_THROUGH[clearing][position]:  # noqa: SIM110, since a generator would double the cost
        if _clears(grid[slots]):
            return True
    return False


def after_clearing(grid: Grid, clearing: Clearing) -> tuple[Grid, list[tuple[Line, list[int]]]]:
    """Returns the grid once no line is left that clears, and each line that went, with its cards."""
    cleared = []
    for line in LINES[clearing]:
        if _clears(grid[line.slots]):
            cleared.append((line, face_up_cards(grid[line.slots])))
            grid = tuple(CLEARED if position in line.positions else slot for position, slot in enumerate(grid))
    if not cleared:
        return grid, []
    # A line that goes shortens those that cross it, which may then clear too.
    grid, later = after_clearing(grid, clearing)
    return grid, cleared + later
