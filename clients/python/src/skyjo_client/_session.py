"""The calls of one session, apart from the threads or tasks that send and receive for them.

Nothing here takes a lock, since the garbage collector may close a watch on any thread and at any point.
"""

import copy
import itertools
import weakref
from collections.abc import Iterator
from typing import Any, Protocol

from . import v1
from ._calls import Call
from ._errors import AttemptFailed, SkyjoError, client_closed, ended_early, from_end, session_lost, too_large

MAX_MESSAGE_BYTES = 64 * 1024
MAX_QUEUED_UPDATES = 32
# The server is never silent for more than 15 s. Counting checks, not time, forgives a program that was itself held up.
CHECK_EVERY_SECONDS = 5.0
MAX_SILENT_CHECKS = 5

# By the request's type, the name of its field in `v1.Call` and of the answer's in `v1.Reply`.
KINDS: dict[type, str] = {
    v1.GetGameRequest: "get_game",
    v1.MakeMoveRequest: "make_move",
    v1.WatchGameRequest: "watch_game",
}


class FellBehind(Exception):
    """A watch was cancelled because it was not being read. It has now given all that was queued."""


class Queue(Protocol):
    def put_nowait(self, item: Any, /) -> None: ...

    def get_nowait(self) -> Any: ...

    def qsize(self) -> int: ...


class Attempt:
    """One call in a session. Its inbox gets its responses, and the error that follows the last."""

    def __init__(self, session: "Session", call: Call[Any], inbox: Queue, timeout: float) -> None:
        self.kind = KINDS[type(call.request)]
        self.id = 0
        self.unsent = b""
        self.inbox = inbox
        self.is_wanted = True
        self._session = session
        self._timeout: float | None = max(timeout, 0)  # only for the first response
        self._received_before = session.received
        self._is_cancelled = False
        session.start(self, call)

    def cancel(self) -> None:
        self._is_cancelled = True
        self._session.withdraw(self, ended_early())

    def _unwrap(self, item: Any) -> Any:
        self._timeout = None
        if self._is_cancelled or self._session.is_closed:
            item = client_closed()
        if isinstance(item, SkyjoError):
            raise AttemptFailed(copy.copy(item))  # a session's error goes to all its calls
        if isinstance(item, FellBehind):
            raise item
        return item

    def _note_timeout(self) -> None:
        if self._session.received == self._received_before:
            self._session.received_at_timeout = self._received_before


class Session:
    def __init__(self, client: object, outbox: Queue) -> None:
        self.error: SkyjoError | None = None  # why it has ended
        self.is_closed = False
        self.received = 0
        self.received_at_timeout: int | None = None  # of the last call that timed out in silence
        self._client = weakref.ref(client)
        self._outbox = outbox  # attempts with a call or a cancel to send, and None after the end
        self._open: dict[int, Attempt] = {}
        self._numbers = itertools.count(1)
        self._silent_checks = 0

    def end_if_silent(self) -> None:
        """A proxy answers pings for a server that hangs, and a new session may reach another.

        This is for the next call to ask: at the timeout, a program that was held up has not yet read what has come.
        """
        if self.received == self.received_at_timeout:
            self.end(session_lost("The server did not answer in time."))

    def start(self, attempt: Attempt, call: Call[Any]) -> None:
        for number in self._numbers:
            attempt.id = number % 2**31
            if self._open.setdefault(attempt.id, attempt) is attempt:
                break
        attempt.unsent = _encode(attempt.id, attempt.kind, call.request)
        if error := too_large(MAX_MESSAGE_BYTES) if len(attempt.unsent) > MAX_MESSAGE_BYTES else self.error:
            self._finish(attempt, error)
        else:
            self._outbox.put_nowait(attempt)

    def withdraw(self, attempt: Attempt, last: Exception) -> None:
        """Its id stays in use until the server has ended the call."""
        if attempt.is_wanted:
            attempt.is_wanted = False
            attempt.inbox.put_nowait(last)
            if attempt.kind == "watch_game" and not self.error:
                self._outbox.put_nowait(attempt)

    def end(self, error: SkyjoError) -> None:
        if not self.error:
            self.error = error
            for attempt in self._open.copy().values():
                self._finish(attempt, error)
            self._outbox.put_nowait(None)
            self._hang_up()

    def close(self) -> None:
        self.is_closed = True
        self.end(client_closed())

    def _hang_up(self) -> None:
        raise NotImplementedError

    def _messages_from(self, first: Attempt) -> Iterator[bytes]:
        """Takes all that is in the outbox now. Requests that are joined are one request with all their calls."""
        attempts = [first, *(self._outbox.get_nowait() for _ in range(self._outbox.qsize()))]
        message = bytearray()
        for attempt in attempts:
            if self.error:
                return
            part = self._take_part(attempt)
            if len(message) + len(part) > MAX_MESSAGE_BYTES:
                yield bytes(message)
                message.clear()
            message += part
        if message:
            yield bytes(message)

    def _take_part(self, attempt: Attempt) -> bytes:
        if self._open.get(attempt.id) is not attempt:
            return b""
        call, attempt.unsent = attempt.unsent, b""
        if not call:
            return _encode(attempt.id, "cancel", v1.Call.Cancel())
        if attempt.is_wanted:
            return call
        self._open.pop(attempt.id, None)
        return b""

    def _receive(self, response: v1.OpenSessionResponse) -> None:
        self.received += 1
        self._silent_checks = 0
        for reply in response.replies:
            attempt, kind = self._open.get(reply.id), reply.WhichOneof("answer")
            if attempt is None or kind is None:
                continue
            if kind == "end":
                self._finish(attempt, from_end(reply.end))
            elif kind != "watch_game":
                self._finish(attempt, _detached(getattr(reply, kind)))
            elif attempt.inbox.qsize() >= MAX_QUEUED_UPDATES:
                self.withdraw(attempt, FellBehind())
            elif attempt.is_wanted:
                attempt.inbox.put_nowait(_detached(reply.watch_game))

    def _finish(self, attempt: Attempt, last: object) -> None:
        self._open.pop(attempt.id, None)
        if attempt.is_wanted:
            attempt.is_wanted = False
            attempt.inbox.put_nowait(last)

    def _check(self) -> None:
        self._silent_checks += 1
        if self._client() is None:  # dropped without being closed
            self.close()
        elif self._silent_checks > MAX_SILENT_CHECKS:
            self.end(session_lost("The server's heartbeat has stopped."))


def _encode(call_id: int, kind: str, request: Any) -> bytes:
    return v1.OpenSessionRequest(calls=[v1.Call(id=call_id, **{kind: request})]).SerializeToString()


def _detached(part: Any) -> Any:
    """Whoever keeps a part of a message keeps the memory of all of it."""
    whole = type(part)()
    whole.CopyFrom(part)
    return whole


def open_stream(channel: Any, *requests: Iterator[bytes], headers: object) -> Any:
    stub = channel.stream_stream("/skyjo.v1.SessionService/OpenSession", None, v1.OpenSessionResponse.FromString)
    return stub(*requests, metadata=headers)
