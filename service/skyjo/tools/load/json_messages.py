"""The parts of the HTTP API's JSON that the load test reads and writes."""

from typing import TypeVar

import msgspec
from msgspec import Struct, field

from skyjo.tools.load.client import Move, bad_answer

T = TypeVar("T")


class Message(Struct, rename="camel", gc=False):
    """Every message here derives from this, and decodes only the fields that it names."""


class _Slot(Message):
    state: str
    value: int = 0


class _Player(Message):
    player_id: str
    grid: list[_Slot]


class _View(Message):
    version: int = 0
    phase: str = ""
    round: int = 0
    players: tuple[_Player, ...] = ()
    current_player_id: str = ""
    discard_top: int = 0
    drawn_card: int = 0


class _Event(Message):
    version: int


class GameUpdate(Message):
    """Decodes the answer to a move, or one message of a stream. One without a view gets an empty view of version 0."""

    events: list[_Event]
    game: _View = field(default_factory=_View)


class CreatedGame(Message):
    """Decodes the answer of `CreateGame`."""

    game: _View
    seat_tokens: dict[str, str]
    spectator_token: str


class _Step(Message):
    player_id: str
    move: dict[str, int | Message] = field(default_factory=dict)
    timeout: Message | None = None


class _Record(Message):
    steps: list[_Step]


class RecordResponse(Message):
    """Decodes the answer of `GetRecord`, as far as who made which move."""

    record: _Record


class _Detail(Message):
    reason: str = ""
    retry_delay: str = ""


class _Error(Message):
    code: int
    message: str
    details: list[_Detail]


class ErrorResponse(Message):
    """Decodes a refusal, whose details have its reason and its time to retry."""

    error: _Error


class End(Message):
    """Decodes the reply that ends a call in a session. A code of 0 means that nothing failed."""

    code: int = 0
    reason: str = ""
    message: str = ""
    retry_delay: str = ""


class _Reply(Message):
    id: int = 0
    make_move: GameUpdate | None = None
    watch_game: GameUpdate | None = None
    end: End | None = None


class SessionResponse(Message):
    """Decodes one message of a session, which may have replies to many calls."""

    replies: tuple[_Reply, ...] = ()


def move_body(move: Move, request_id: str, seen_version: int) -> dict[str, object]:
    """Returns the fields of a `MakeMove` request, all but the game's id."""
    choice: dict[str, object] = {move.kind: {} if move.position is None else move.position}
    return {"move": choice, "requestId": request_id, "seenVersion": seen_version}


def decode(content: bytes, answer: type[T]) -> T:
    """Reads JSON as the given type of answer. Raises `Failure` if it is not one."""
    try:
        return msgspec.json.decode(content, type=answer)
    except ValueError:
        raise bad_answer() from None
