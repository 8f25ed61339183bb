"""A session's messages, in protobuf and in JSON."""

from collections.abc import Iterator
from typing import Protocol

import msgspec
from google.protobuf.message import DecodeError

from skyjo.tools.load import json_messages
from skyjo.tools.load.client import RETRY_SECONDS, Failure, GameUpdate, Move, bad_answer
from skyjo.tools.load.grpc_client import CODES_TO_RETRY, move_request
from skyjo.v1 import session_service_pb2 as pb
from skyjo.v1.game_service_pb2 import WatchGameRequest

Answer = GameUpdate | Failure | None  # None is the end of a watch that saw its game's end

_CODE_NUMBERS_TO_RETRY = {code.value[0] for code in CODES_TO_RETRY}


class Encoding(Protocol):
    """Writes a session's calls and reads its replies, in one format."""

    def move(self, call_id: int, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> bytes:
        """Encodes a call that makes a move."""

    def watch(self, call_id: int, game_id: str, token: str, after_version: int) -> bytes:
        """Encodes a call that starts a watch."""

    def cancel(self, call_id: int) -> bytes:
        """Encodes a call that ends the watch of this id."""

    def request(self, calls: list[bytes]) -> bytes:
        """Joins encoded calls into one message."""

    def answers(self, response: bytes) -> Iterator[tuple[int, Answer]]:
        """Yields each answer in a message, with the id of its call. Raises `Failure` if the message is malformed."""


class Protobuf(Encoding):
    """Speaks protobuf.

    Each call is encoded as a request of its own, because requests that are joined merge into one.
    """

    def move(self, call_id: int, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> bytes:
        request = move_request(game_id, move, request_id, seen_version)
        return _alone(pb.Call(id=call_id, credential=token, make_move=request))

    def watch(self, call_id: int, game_id: str, token: str, after_version: int) -> bytes:
        request = WatchGameRequest(game_id=game_id, after_version=after_version)
        return _alone(pb.Call(id=call_id, credential=token, watch_game=request))

    def cancel(self, call_id: int) -> bytes:
        return _alone(pb.Call(id=call_id, cancel=pb.Call.Cancel()))

    def request(self, calls: list[bytes]) -> bytes:
        return b"".join(calls)

    def answers(self, response: bytes) -> Iterator[tuple[int, Answer]]:
        try:
            replies = pb.OpenSessionResponse.FromString(response).replies
        except DecodeError:
            raise bad_answer() from None
        for reply in replies:
            kind = reply.WhichOneof("answer")
            if kind == "end":
                delay = reply.end.retry_delay.ToMilliseconds() / 1000 if reply.end.HasField("retry_delay") else None
                yield reply.id, _failure(reply.end, delay)
            else:
                yield reply.id, getattr(reply, kind) if kind in ("make_move", "watch_game") else bad_answer()


class Json(Encoding):
    """Speaks JSON, as a WebSocket does under `--session-json`."""

    def move(self, call_id: int, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> bytes:
        request = {"gameId": game_id, **json_messages.move_body(move, request_id, seen_version)}
        return msgspec.json.encode({"id": call_id, "credential": token, "makeMove": request})

    def watch(self, call_id: int, game_id: str, token: str, after_version: int) -> bytes:
        request = {"gameId": game_id, "afterVersion": after_version}
        return msgspec.json.encode({"id": call_id, "credential": token, "watchGame": request})

    def cancel(self, call_id: int) -> bytes:
        return msgspec.json.encode({"id": call_id, "cancel": {}})

    def request(self, calls: list[bytes]) -> bytes:
        return b'{"calls":[%b]}' % b",".join(calls)

    def answers(self, response: bytes) -> Iterator[tuple[int, Answer]]:
        for reply in json_messages.decode(response, json_messages.SessionResponse).replies:
            if end := reply.end:
                try:
                    delay = float(end.retry_delay.removesuffix("s")) if end.retry_delay else None
                except ValueError:
                    raise bad_answer() from None
                yield reply.id, _failure(end, delay)
            else:
                yield reply.id, reply.watch_game or reply.make_move or bad_answer()


def _alone(call: pb.Call) -> bytes:
    return pb.OpenSessionRequest(calls=[call]).SerializeToString()


def _failure(end: pb.Reply.End | json_messages.End, retry_after: float | None) -> Failure | None:
    if not end.code:
        return None
    if retry_after is None and end.code in _CODE_NUMBERS_TO_RETRY:
        retry_after = RETRY_SECONDS
    return Failure(end.reason or "CANCELLED", end.message, retry_after)  # the only failure that has no reason
