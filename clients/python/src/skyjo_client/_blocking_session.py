"""A session of the blocking client."""

import queue
import threading
from collections.abc import Iterator
from typing import Any, Self

import grpc

from . import _session
from ._calls import Call
from ._errors import AttemptFailed, ended_early, from_session, not_answered


class BlockingSession(_session.Session):
    def __init__(self, client: object, channel: grpc.Channel, headers: object) -> None:
        self._queue: queue.SimpleQueue[_session.Attempt | None] = queue.SimpleQueue()
        super().__init__(client, self._queue)
        self._has_ended = threading.Event()
        self._stream = _session.open_stream(channel, self._requests(), headers=headers)
        jobs = self._keep_receiving, self._keep_checking
        self._threads = [threading.Thread(target=job, name="skyjo-session", daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def wait_closed(self) -> None:
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join()

    def _hang_up(self) -> None:
        self._stream.cancel()
        self._has_ended.set()

    def _requests(self) -> Iterator[bytes]:
        while not self.error and (attempt := self._queue.get()):
            yield from self._messages_from(attempt)

    def _keep_receiving(self) -> None:
        try:
            for response in self._stream:
                self._receive(response)
        except grpc.RpcError as error:
            self.end(from_session(error))
        finally:
            self.end(ended_early())

    def _keep_checking(self) -> None:
        while not self._has_ended.wait(_session.CHECK_EVERY_SECONDS):
            self._check()


class BlockingAttempt(_session.Attempt):
    """Gives its responses as a gRPC stream does."""

    def __init__(self, session: BlockingSession, call: Call[Any], timeout: float) -> None:
        self._queue: queue.SimpleQueue[object] = queue.SimpleQueue()
        super().__init__(session, call, self._queue, timeout)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        try:
            return self._unwrap(self._queue.get(timeout=self._timeout))
        except queue.Empty:
            self._note_timeout()
            raise AttemptFailed(not_answered()) from None

    def result(self) -> Any:
        try:
            return next(self)
        finally:
            self.cancel()
