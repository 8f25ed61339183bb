"""One seat at the table. Everything here is public."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine.grid import NEW_GRID, Grid


class BotLevel(IntEnum):
    EASY = 1
    NORMAL = 2
    EXPERT = 3


class Seat(NamedTuple):
    """Who sits down at the start."""

    id: str
    name: str
    bot: BotLevel | None = None


class Player(NamedTuple):
    id: str
    name: str
    bot: BotLevel | None = None
    grid: Grid = NEW_GRID
    round_scores: tuple[int, ...] = ()
    left_version: int | None = None
    timeouts: int = 0
    timeouts_in_a_row: int = 0

    @property
    def total(self) -> int:
        return sum(self.round_scores)

    @property
    def has_left(self) -> bool:
        return self.left_version is not None

    @property
    def as_seated(self) -> Seat:
        return Seat(self.id, self.name, None if self.has_left else self.bot)
