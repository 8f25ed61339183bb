"""The few calls that a load test makes, with one interface over gRPC and HTTP. A client never retries."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import NamedTuple, Protocol

CALL_SECONDS = 10
RETRY_SECONDS = 0.1


class Failure(Exception):
    """A call was refused, or got no usable answer. `retry_after`, in seconds, is set if it may succeed later."""

    def __init__(self, reason: str, message: str, retry_after: float | None = None) -> None:
        # Both come from the server and get printed, so control characters are replaced.
        self.reason = re.sub(r"[^A-Za-z0-9_]", "?", reason[:64])
        super().__init__(f"{self.reason}: {''.join(c if c.isprintable() else ' ' for c in message[:500])}")
        self.retry_after = retry_after


def bad_answer() -> Failure:
    """Returns the failure for an answer that makes no sense, which is not worth a retry."""
    return Failure("BAD_ANSWER", "The answer is not one of a Skyjo server.")


def no_answer() -> Failure:
    """Returns the failure for a call that ran out of time, which is worth a retry."""
    return Failure("DEADLINE_EXCEEDED", f"No answer within {CALL_SECONDS} s.", RETRY_SECONDS)


class Move(NamedTuple):
    """Names a move in a form that every transport can send, and that can be compared and counted."""

    kind: str  # the name of its field in the `Move` message
    position: int | None = None


TIMEOUT = Move("timeout")  # stands in a record for the moves that a clock made


class Step(NamedTuple):
    """Holds one step of a game's record: who made which move."""

    player_id: str
    move: Move


# These protocols name only the fields that are read. Protobuf and decoded JSON both fit: an enum is a number or a name.
class Slot(Protocol):
    """Shows one position of a grid. Its value means something only if the card is face up."""

    @property
    def state(self) -> int | str: ...
    @property
    def value(self) -> int: ...


class Player(Protocol):
    """Shows whose grid is whose."""

    @property
    def player_id(self) -> str: ...
    @property
    def grid(self) -> Sequence[Slot]: ...


class View(Protocol):
    """Shows enough of a game to choose its next move, and to tell its version and its end."""

    @property
    def version(self) -> int: ...
    @property
    def phase(self) -> int | str: ...
    @property
    def round(self) -> int: ...
    @property
    def players(self) -> Sequence[Player]: ...
    @property
    def current_player_id(self) -> str: ...
    @property
    def discard_top(self) -> int: ...
    @property
    def drawn_card(self) -> int: ...


class Event(Protocol):
    """Shows which version an event belongs to, which is enough to find a gap in a stream."""

    @property
    def version(self) -> int: ...


class GameUpdate(Protocol):
    """Carries the answer to a move, or one message of a stream."""

    @property
    def game(self) -> View: ...
    @property
    def events(self) -> Sequence[Event]: ...


class CreatedGame(Protocol):
    """Carries a new game, and the tokens with which to play and watch it."""

    @property
    def game(self) -> View: ...
    @property
    def seat_tokens(self) -> Mapping[str, str]: ...
    @property
    def spectator_token(self) -> str: ...


class Client(Protocol):
    """Makes the load test's calls to one target. A call that fails raises `Failure`, never another exception."""

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> CreatedGame:
        """Creates a game with a person in every seat, and the plan's clocks."""

    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> GameUpdate:
        """Makes a move for the token's seat. A repeat with the same `request_id` is safe."""

    def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[GameUpdate]:
        """Yields the game's updates after this version, until the game or the stream ends."""

    async def abort(self, game_id: str) -> None:
        """Ends a running game, as its host."""

    async def recorded_moves(self, game_id: str) -> list[Step]:
        """Returns the moves and timeouts in the record of a game that is over, in order."""

    async def delete(self, game_id: str) -> None:
        """Deletes a game, as its host. It is no failure if the game does not exist."""

    async def close(self) -> None:
        """Closes every connection."""

    def leave(self, game_id: str) -> None:
        """Closes the connections that only this game uses."""
