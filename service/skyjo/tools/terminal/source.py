"""What the terminal needs of a game, whether it is local or on a server."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from skyjo.v1.game_pb2 import Move
from skyjo.v1.game_service_pb2 import WatchGameResponse


class Refused(Exception):
    """The game or its server said no.

    The message is for the person at the terminal, and `reason` is for the program.
    """

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Interruption(NamedTuple):
    """Tells that the connection is lost. The next message means that it is back."""

    cause: str


class Source(Protocol):
    """Gives the terminal a game to follow and to play in.

    Every method may block, and raise `Refused`. `follow` runs in another thread than the rest.
    """

    def follow(self) -> Iterator[WatchGameResponse | Interruption]:
        """Yields the current state, then every update until the game ends."""

    def play(self, move: Move, seen_version: int) -> int:
        """Makes the person's move, chosen at `seen_version`, and returns the version that it made."""

    def hint(self) -> Move:
        """Returns the move that the expert would make in the person's place."""

    def set_away(self, away: bool) -> int:
        """Lets a bot play the person's seat, or takes it back. Returns a version in which that holds."""

    def leave(self) -> None:
        """Gives up the person's seat for good."""
