"""One seat at the table. Everything here is public."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine.grid import Grid, new_grid


class BotLevel(IntEnum):
    EASY = 1
    NORMAL = 2
    EXPERT = 3


class LeaveReason(IntEnum):
    RESIGNED = 1
    REMOVED = 2
    TIMEOUTS = 3
    AWAY = 4
    NO_SHOW = 5


class Seat(NamedTuple):
    """Who sits down at the start."""

    id: str
    name: str
    bot: BotLevel | None = None


class Player(NamedTuple):
    id: str
    name: str
    bot: BotLevel | None = None  # who plays the seat now: set too while the player is away, and once they have left
    grid: Grid = new_grid()
    round_scores: tuple[int, ...] = ()
    left_version: int | None = None
    timeouts: int = 0
    timeouts_in_a_row: int = 0
    leave_reason: LeaveReason | None = None
    away_version: int = 0  # in which they went away
    away_since: int | None = None  # when the clock of `max_away` started

    @property
    def total(self) -> int:
        return sum(self.round_scores)

    @property
    def has_left(self) -> bool:
        return self.left_version is not None

    @property
    def is_away(self) -> bool:
        return self.away_since is not None

    @property
    def is_person(self) -> bool:
        """Not a bot from the start, and has not left."""
        return self.bot is None or self.is_away

    @property
    def as_seated(self) -> Seat:
        return Seat(self.id, self.name, None if self.has_left or self.is_away else self.bot)
