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
    """Returns a grid as it is dealt, face down. A smaller one keeps twelve slots, with those that it lacks cleared."""
    return tuple(FACE_DOWN if at // WIDTH < rows and at % WIDTH < columns else CLEARED for at in range(GRID_SIZE))


def with_card(grid: Grid, position: int, card: int) -> Grid:
    """Returns a copy of the grid with the card face up at the position."""
    return (*grid[:position], card, *grid[position + 1 :])


def face_down_positions(grid: Grid) -> list[int]:
    """Returns the positions of the cards that have yet to be turned up, in order."""
    return [position for position, slot in enumerate(grid) if slot == FACE_DOWN]


def card_positions(grid: Grid) -> list[int]:
    """Returns the positions that still hold a card, face up or face down, in order."""
    return [position for position, slot in enumerate(grid) if slot != CLEARED]


def face_up_cards(grid: Grid) -> list[int]:
    """Returns the values of the cards that everyone can see, in the order of their positions."""
    return [slot for slot in grid if isinstance(slot, int)]


def visible_score(grid: Grid) -> int:
    """Adds up the face-up cards. A face-down card counts as nothing."""
    return sum(face_up_cards(grid))
