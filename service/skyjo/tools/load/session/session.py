"""The calls of one session. Those that are ready together go in one message."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from skyjo.tools.load.client import CALL_SECONDS, RETRY_SECONDS, Failure, GameUpdate, Move, bad_answer, no_answer
from skyjo.tools.load.session.encodings import Answer, Encoding

_MOST_CALL_BYTES = 60 * 1024  # leaves room in the server's 64 KiB for the punctuation of JSON
_IDS = 2**31


class Link(Protocol):
    """Carries a session's messages over one connection, of gRPC or a WebSocket."""

    async def send(self, message: bytes) -> None:
        """Sends one message. It ignores a lost connection, because `receive` has the cause."""

    async def receive(self) -> bytes:
        """Waits for the next message. Raises `Failure` at the session's end."""


def session_lost(reason: str = "UNAVAILABLE", message: str = "The session has ended.") -> Failure:
    """Returns the failure for the calls that were open when their session ended, which are worth a retry."""
    return Failure(reason, message, RETRY_SECONDS)


class Session:
    """Carries many moves and watches over one link, which it opens at once.

    When it is over, its open calls fail, and later ones need a new session.
    """

    def __init__(self, connecting: AbstractAsyncContextManager[Link], encoding: Encoding) -> None:
        self.is_over = False
        self.watches = 0
        self._encoding = encoding
        self._loop = asyncio.get_running_loop()
        self._last_id = 0
        self._receivers: dict[int, Callable[[Answer], None]] = {}  # of the open calls, by id
        self._unsent = deque[bytes]()
        self._has_unsent = asyncio.Event()
        self.task = self._loop.create_task(self._run(connecting))

    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> GameUpdate:
        """Makes a move, and waits for its answer. If none comes in time, the whole session ends."""
        answered: asyncio.Future[Answer] = self._loop.create_future()
        call_id = self._open(lambda answer: None if answered.done() else answered.set_result(answer))
        self._send(self._encoding.move(call_id, game_id, token, move, request_id, seen_version))
        timer = self._loop.call_later(CALL_SECONDS, self._time_out)
        try:
            answer = await answered
        finally:
            timer.cancel()
            del self._receivers[call_id]
        if answer is None or isinstance(answer, Failure):
            raise (answer or bad_answer()).with_traceback(None)  # a lost session's calls share one failure
        return answer

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[GameUpdate]:
        """Yields a game's updates until it ends. If the reader stops early, the server is told to stop too."""
        answers = asyncio.Queue[Answer]()
        call_id = self._open(answers.put_nowait)
        self._send(self._encoding.watch(call_id, game_id, token, after_version))
        self.watches += 1
        try:
            while (answer := await answers.get()) is not None:
                if isinstance(answer, Failure):
                    raise answer.with_traceback(None)
                yield answer
        except (asyncio.CancelledError, GeneratorExit):
            self._send(self._encoding.cancel(call_id))
            raise
        finally:
            self.watches -= 1
            del self._receivers[call_id]

    def close(self) -> None:
        """Ends the session, and fails its open calls."""
        self._end(session_lost())

    def _time_out(self) -> None:
        """Ends the whole session, so that the retry does not go into a dead connection."""
        self._end(no_answer())

    def _end(self, failure: Failure) -> None:
        if not self.is_over:
            self.is_over = True
            for receive in self._receivers.values():
                receive(failure)
            self.task.cancel()

    def _open(self, receive: Callable[[Answer], None]) -> int:
        self._last_id = (self._last_id + 1) % _IDS
        while self._last_id in self._receivers:
            self._last_id = (self._last_id + 1) % _IDS
        self._receivers[self._last_id] = receive
        return self._last_id

    def _send(self, call: bytes) -> None:
        self._unsent.append(call)
        self._has_unsent.set()

    async def _run(self, connecting: AbstractAsyncContextManager[Link]) -> None:
        try:
            async with connecting as link:
                sender = self._loop.create_task(self._keep_sending(link))
                try:
                    while True:
                        for call_id, answer in self._encoding.answers(await link.receive()):
                            if receive := self._receivers.get(call_id):  # a cancelled watch has none
                                receive(answer)
                finally:
                    sender.cancel()
        except Failure as failure:
            self._end(failure)
        finally:
            self.close()

    async def _keep_sending(self, link: Link) -> None:
        unsent = self._unsent
        while True:
            await self._has_unsent.wait()
            calls = [unsent.popleft()]
            size = len(calls[0])
            while unsent and (size := size + len(unsent[0])) <= _MOST_CALL_BYTES:
                calls.append(unsent.popleft())
            if not unsent:
                self._has_unsent.clear()
            await link.send(self._encoding.request(calls))
