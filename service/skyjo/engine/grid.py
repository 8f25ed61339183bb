"""A player's twelve slots as everyone sees them. What lies face down is not in here."""

from typing import Final, Literal

FACE_DOWN: Final = "?"
CLEARED: Final = "-"

Slot = int | Literal["?", "-"]
Grid = tuple[Slot, ...]

WIDTH = 4
GRID_SIZE = 12
COLUMNS = tuple(tuple(range(column, GRID_SIZE, WIDTH)) for column in range(WIDTH))
NEW_GRID: Grid = tuple(FACE_DOWN for _ in range(GRID_SIZE))


def with_card(grid: Grid, position: int, card: int) -> Grid:
    return (*grid[:position], card, *grid[position + 1 :])


def without_column(grid: Grid, column: int) -> Grid:
    return tuple(CLEARED if position in COLUMNS[column] else slot for position, slot in enumerate(grid))


def triple_in(grid: Grid, column: int) -> int | None:
    """The value of the column's cards, if all three are face up and equal."""
    top, middle, bottom = grid[column::WIDTH]
    return top if top == middle == bottom and isinstance(top, int) else None


def face_down_positions(grid: Grid) -> list[int]:
    return [position for position, slot in enumerate(grid) if slot == FACE_DOWN]


def card_positions(grid: Grid) -> list[int]:
    return [position for position, slot in enumerate(grid) if slot != CLEARED]


def face_up_cards(grid: Grid) -> list[int]:
    return [slot for slot in grid if isinstance(slot, int)]


def visible_score(grid: Grid) -> int:
    return sum(face_up_cards(grid))
