"""What the terminal needs of a game, whether it is local or on a server."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from skyjo.v1.game_pb2 import Move
from skyjo.v1.game_service_pb2 import WatchGameResponse


class Refused(Exception):
    """The message is for the person at the terminal."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Interruption(NamedTuple):
    """The connection is lost. The next message means that it is back."""

    cause: str


class Source(Protocol):
    """Every method may block, and raise `Refused`. `follow` runs in another thread than the rest."""

    def follow(self) -> Iterator[WatchGameResponse | Interruption]:
        """Yields the current state, then every update until the game ends."""

    def play(self, move: Move, seen_version: int) -> int:
        """Returns the version that the move made."""

    def hint(self) -> Move: ...

    def set_away(self, away: bool) -> int:
        """Returns a version in which it holds."""

    def leave(self) -> None: ...
