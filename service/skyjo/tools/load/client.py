"""The few calls that a load test makes, with one interface over gRPC and HTTP. A client never retries."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import NamedTuple, Protocol

CALL_SECONDS = 10
RETRY_SECONDS = 0.1


class Failure(Exception):
    """`retry_after` is in seconds, and is set if the same call may succeed later."""

    def __init__(self, reason: str, message: str, retry_after: float | None = None) -> None:
        # Both come from the server and get printed, so control characters are replaced.
        self.reason = re.sub(r"[^A-Za-z0-9_]", "?", reason[:64])
        super().__init__(f"{self.reason}: {''.join(c if c.isprintable() else ' ' for c in message[:500])}")
        self.retry_after = retry_after


def bad_answer() -> Failure:
    return Failure("BAD_ANSWER", "The answer is not one of a Skyjo server.")


def no_answer() -> Failure:
    return Failure("DEADLINE_EXCEEDED", f"No answer within {CALL_SECONDS} s.", RETRY_SECONDS)


class Move(NamedTuple):
    kind: str  # the name of its field in the `Move` message
    position: int | None = None


class Step(NamedTuple):
    player_id: str
    move: Move


# The fields that the load test reads. Protobuf messages and decoded JSON both fit, so an enum is a number or a name.
class Slot(Protocol):
    @property
    def state(self) -> int | str: ...
    @property
    def value(self) -> int: ...


class Player(Protocol):
    @property
    def player_id(self) -> str: ...
    @property
    def grid(self) -> Sequence[Slot]: ...


class View(Protocol):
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
    @property
    def version(self) -> int: ...


class GameUpdate(Protocol):
    """The answer to a move, or a message of a stream."""

    @property
    def game(self) -> View: ...
    @property
    def events(self) -> Sequence[Event]: ...


class CreatedGame(Protocol):
    @property
    def game(self) -> View: ...
    @property
    def seat_tokens(self) -> Mapping[str, str]: ...
    @property
    def spectator_token(self) -> str: ...


class Client(Protocol):
    """A call that fails raises `Failure`, never another exception."""

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> CreatedGame: ...
    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> GameUpdate: ...
    def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[GameUpdate]: ...
    async def abort(self, game_id: str) -> None: ...
    async def recorded_moves(self, game_id: str) -> list[Step]: ...
    async def delete(self, game_id: str) -> None: ...
    async def close(self) -> None: ...
    def leave(self, game_id: str) -> None:
        """Closes the connections that only this game uses."""
