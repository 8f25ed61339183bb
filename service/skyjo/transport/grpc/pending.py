"""Calls whose headers have come, but not yet their request. gRPC would keep any number of them, for ever."""

import asyncio
import contextlib

import grpc

from skyjo.games.errors import Reason, Refusal
from skyjo.transport.grpc.refusals import Context, refuse

REQUEST_SECONDS = 10
# Each can hold a request that is all but whole.
_MOST_WAITING = 256


class PendingRequests:
    def __init__(self) -> None:
        self._waiting: dict[Context, int] = {}  # since which second, oldest first
        self._second = 0  # cheaper than a timer for each call
        self._dismissals: set[asyncio.Task[None]] = set()

    async def request_of(self, context: Context) -> bytes | None:
        """None if the caller has finished without sending one."""
        waiting = self._waiting
        if len(waiting) >= _MOST_WAITING:
            message = "Too many calls are waiting for their request, and this was the slowest. Try again."
            self._dismiss(next(iter(waiting)), Refusal(Reason.OVERLOADED, message, retry_after=0.2))
        waiting[context] = self._second
        try:
            request = await context.read()
        finally:
            was_dismissed = waiting.pop(context, None) is None
        if was_dismissed:
            raise asyncio.CancelledError
        return request if isinstance(request, bytes) else None

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._second += 1
            for context, since in list(self._waiting.items()):
                if self._second - since > REQUEST_SECONDS:
                    message = f"The request did not arrive within {REQUEST_SECONDS} s."
                    self._dismiss(context, Refusal(Reason.REQUEST_TOO_SLOW, message))

    def _dismiss(self, context: Context, refusal: Refusal) -> None:
        async def send_status() -> None:
            with contextlib.suppress(grpc.aio.BaseError):  # abort always raises
                await refuse(context, refusal)

        del self._waiting[context]
        dismissal = asyncio.create_task(send_status())
        self._dismissals.add(dismissal)
        dismissal.add_done_callback(self._dismissals.discard)
