"""A session's messages as bytes: what an encoding must do, and the one for protobuf."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from google.protobuf.message import Message

from skyjo.engine import Invalid
from skyjo.messages.fields import LengthDelimitedField
from skyjo.messages.updates import Update
from skyjo.pacing.long_answers import Answer, LongAnswer
from skyjo.transport.methods import METHODS, parse
from skyjo.v1 import session_service_pb2 as pb

# These are the methods that a session carries, by the name of their field in `Call` and in `Reply`.
METHOD_OF = {"get_game": METHODS["GetGame"], "make_move": METHODS["MakeMove"], "watch_game": METHODS["WatchGame"]}

_REPLIES = LengthDelimitedField(pb.OpenSessionResponse, "replies")
_ANSWERS = {kind: LengthDelimitedField(pb.Reply, kind) for kind in (*METHOD_OF, "end")}


class SessionCall(NamedTuple):
    """One call of a session's message, decoded."""

    id: int
    credential: str
    kind: str | None  # the name of the field that is set
    request: Message | Invalid | None  # or the fault in it


class Encoding(Protocol):
    """How a session's messages are written: as protobuf, or as JSON."""

    def calls_in(self, message: bytes) -> Iterable[SessionCall]:
        """Decodes a message. Raises `Invalid` for a fault that is not within one call's request."""

    def id_field(self, call_id: int) -> bytes:
        """Encodes the start of every reply to a call."""

    def reply(self, id_field: bytes, kind: str, answer: Message | Update) -> bytes:
        """Encodes one reply."""

    async def long_reply(self, id_field: bytes, kind: str, answer: LongAnswer) -> bytes:
        """Encodes one reply that is long, in slices."""

    def response(self, replies: list[bytes]) -> bytes:
        """Joins encoded replies into a message."""


class Protobuf(Encoding):
    """Wraps answers that are encoded already, without building a message."""

    def calls_in(self, message: bytes) -> Iterator[SessionCall]:
        for call in parse(pb.OpenSessionRequest, message).calls:
            kind = call.WhichOneof("request")
            yield SessionCall(call.id, call.credential, kind, getattr(call, kind) if kind else None)

    def id_field(self, call_id: int) -> bytes:
        return pb.Reply(id=call_id).SerializeToString()

    def reply(self, id_field: bytes, kind: str, answer: Answer) -> bytes:
        return _REPLIES.of(id_field + _ANSWERS[kind].of(answer.SerializeToString()))

    async def long_reply(self, id_field: bytes, kind: str, answer: LongAnswer) -> bytes:
        return self.reply(id_field, kind, answer)

    def response(self, replies: list[bytes]) -> bytes:
        return b"".join(replies)
