"""A session's messages as bytes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from google.protobuf.message import Message

from skyjo.engine import Invalid
from skyjo.messages.fields import LengthDelimitedField
from skyjo.messages.updates import Answer, Update
from skyjo.pacing.long_answers import LongAnswer
from skyjo.transport.methods import METHODS, parse
from skyjo.v1 import session_service_pb2 as pb

# By the name of its field in `Call` and in `Reply`.
METHOD_OF = {"get_game": METHODS["GetGame"], "make_move": METHODS["MakeMove"], "watch_game": METHODS["WatchGame"]}

_REPLIES = LengthDelimitedField(pb.OpenSessionResponse, "replies")
_ANSWERS = {kind: LengthDelimitedField(pb.Reply, kind) for kind in (*METHOD_OF, "end")}


class Call(NamedTuple):
    id: int
    credential: str
    kind: str | None  # the name of the field that is set
    request: Message | Invalid | None  # or the fault in it


class Encoding(Protocol):
    def calls_in(self, message: bytes) -> Iterable[Call]:
        """Raises `Invalid` for a fault that is not within one call's request."""

    def id_field(self, call_id: int) -> bytes:
        """The start of every reply to that call."""

    def reply(self, id_field: bytes, kind: str, answer: Message | Update) -> bytes: ...

    async def long_reply(self, id_field: bytes, kind: str, answer: LongAnswer) -> bytes: ...

    def response(self, replies: list[bytes]) -> bytes: ...


class Protobuf:
    def calls_in(self, message: bytes) -> Iterator[Call]:
        for call in parse(pb.OpenSessionRequest, message).calls:
            kind = call.WhichOneof("request")
            yield Call(call.id, call.credential, kind, getattr(call, kind) if kind else None)

    def id_field(self, call_id: int) -> bytes:
        return pb.Reply(id=call_id).SerializeToString()

    def reply(self, id_field: bytes, kind: str, answer: Answer) -> bytes:
        return _REPLIES.of(id_field + _ANSWERS[kind].of(answer.SerializeToString()))

    async def long_reply(self, id_field: bytes, kind: str, answer: LongAnswer) -> bytes:
        return self.reply(id_field, kind, answer)

    def response(self, replies: list[bytes]) -> bytes:
        return b"".join(replies)
