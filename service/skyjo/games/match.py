"""A game as the service keeps it, and one entry of its log."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine import Change, Event, Game


class Actor(IntEnum):
    PLAYER = 1
    HOST = 2
    BOT = 3
    SERVER = 4


class Match(NamedTuple):
    id: str
    uid: bytes  # never used twice, unlike the id
    secret: bytes  # the tokens are derived from it
    rotations: tuple[int, ...]  # how often each seat's token was replaced, and last the spectators'
    labels: dict[str, str]
    host_chose_seed: bool
    created_at: int
    updated_at: int
    game: Game
    bot_waiting_since: int | None = None  # when `bot_delay` began, if not at `updated_at`

    @property
    def custom_deal(self) -> bool:
        return self.host_chose_seed or any(self.game.stacks)


class Entry(NamedTuple):
    """One version of a game."""

    version: int
    time: int
    actor: Actor
    change: Change | None  # None for the first deal
    events: list[Event]
