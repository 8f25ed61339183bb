"""Calls whose headers have come, but not yet their request. gRPC would keep any number of them, for ever."""

import asyncio
import contextlib

import grpc

from skyjo.model.refusals import Reason, Refusal
from skyjo.transport.grpc.refusals import Context, refuse

REQUEST_SECONDS = 10
# Bounds memory, since each may have sent nearly a whole request.
_MAX_WAITING = 256


class PendingRequests:
    def __init__(self) -> None:
        self._waiting: dict[Context, int] = {}  # since which second, oldest first
        self._second = 0  # one counter for all calls costs less than a timer for each
        self._rejections: set[asyncio.Task[None]] = set()

    async def request_of(self, context: Context) -> bytes | None:
        """None if the caller has finished without sending one."""
        waiting = self._waiting
        if len(waiting) >= _MAX_WAITING:
            message = "Too many calls are waiting for their request, and this was the slowest. Try again."
            self._reject(next(iter(waiting)), Refusal(Reason.OVERLOADED, message, retry_after=0.2))
        waiting[context] = self._second
        try:
            request = await context.read()
        finally:
            was_rejected = waiting.pop(context, None) is None
        if was_rejected:
            raise asyncio.CancelledError
        return request if isinstance(request, bytes) else None

    async def enforce_deadlines(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._second += 1
            for context, since in list(self._waiting.items()):
                if self._second - since > REQUEST_SECONDS:
                    message = f"The request did not arrive within {REQUEST_SECONDS} s."
                    self._reject(context, Refusal(Reason.REQUEST_TOO_SLOW, message))

    def _reject(self, context: Context, refusal: Refusal) -> None:
        async def send_status() -> None:
            with contextlib.suppress(grpc.aio.BaseError):  # abort always raises
                await refuse(context, refusal)

        del self._waiting[context]
        rejection = asyncio.create_task(send_status())
        self._rejections.add(rejection)
        rejection.add_done_callback(self._rejections.discard)
