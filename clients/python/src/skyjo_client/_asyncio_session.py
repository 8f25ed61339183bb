"""A session of the asyncio client."""

import asyncio
import contextlib
from typing import Any, Self

import grpc

from . import _session
from ._calls import Call
from ._errors import AttemptFailed, ended_early, from_session, not_answered


class AsyncSession(_session.Session):
    def __init__(self, client: object, channel: grpc.aio.Channel, headers: object) -> None:
        self._queue: asyncio.Queue[_session.Attempt | None] = asyncio.Queue()
        super().__init__(client, self._queue)
        self._stream = _session.open_stream(channel, headers=headers)
        jobs = self._keep_sending(), self._keep_receiving(), self._keep_checking()
        self._tasks = [asyncio.create_task(job, name="skyjo-session") for job in jobs]

    async def wait_closed(self) -> None:
        await asyncio.wait(self._tasks)

    def _hang_up(self) -> None:
        self._stream.cancel()
        for task in self._tasks:
            task.cancel()

    async def _keep_sending(self) -> None:
        # A write fails only if the stream has ended, and the receiver learns why.
        with contextlib.suppress(grpc.RpcError, asyncio.InvalidStateError):
            while attempt := await self._queue.get():
                for message in self._messages_from(attempt):
                    await self._stream.write(message)

    async def _keep_receiving(self) -> None:
        try:
            async for response in self._stream:
                self._receive(response)
        except grpc.RpcError as error:
            self.end(from_session(error))
        finally:
            self.end(ended_early())

    async def _keep_checking(self) -> None:
        while not self.error:
            await asyncio.sleep(_session.CHECK_EVERY_SECONDS)
            self._check()


class AsyncAttempt(_session.Attempt):
    """Gives its responses as a gRPC stream does."""

    def __init__(self, session: AsyncSession, call: Call[Any], timeout: float) -> None:
        self._queue: asyncio.Queue[object] = asyncio.Queue()
        super().__init__(session, call, self._queue, timeout)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        try:
            async with asyncio.timeout(self._timeout):
                return self._unwrap(await self._queue.get())
        except TimeoutError:
            self._note_timeout()
            raise AttemptFailed(not_answered()) from None

    async def result(self) -> Any:
        try:
            return await anext(self)
        finally:
            self.cancel()
