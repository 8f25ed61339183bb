"""A player's twelve slots as everyone sees them. What lies face down is not in here."""

from functools import cache
from typing import Final, Literal

FACE_DOWN: Final = "?"
CLEARED: Final = "-"

Slot = int | Literal["?", "-"]
Grid = tuple[Slot, ...]

HEIGHT = 3
WIDTH = 4
GRID_SIZE = HEIGHT * WIDTH


@cache
def new_grid(rows: int = HEIGHT, columns: int = WIDTH) -> Grid:
    """A smaller grid keeps the twelve slots, with those that it lacks cleared."""
    return tuple(FACE_DOWN if at // WIDTH < rows and at % WIDTH < columns else CLEARED for at in range(GRID_SIZE))


def with_card(grid: Grid, position: int, card: int) -> Grid:
    return (*grid[:position], card, *grid[position + 1 :])


def face_down_positions(grid: Grid) -> list[int]:
    return [position for position, slot in enumerate(grid) if slot == FACE_DOWN]


def card_positions(grid: Grid) -> list[int]:
    return [position for position, slot in enumerate(grid) if slot != CLEARED]


def face_up_cards(grid: Grid) -> list[int]:
    return [slot for slot in grid if isinstance(slot, int)]


def visible_score(grid: Grid) -> int:
    return sum(face_up_cards(grid))
