"""Calls whose headers have come, but not yet their request. gRPC would keep any number of them, for ever."""

import asyncio
import contextlib

import grpc

from skyjo import timing
from skyjo.model.refusals import Reason, Refusal
from skyjo.tasks import Tasks
from skyjo.transport.grpc.refusals import Context, refuse
from skyjo.transport.limits import ARRIVAL_LIMIT
from skyjo.units import SECOND

# This bounds memory, since each may have sent nearly a whole request.
_MAX_WAITING = 256


class PendingRequests:
    """Bounds how many calls may wait for their request, and for how long."""

    def __init__(self) -> None:
        self._waiting: dict[Context, int] = {}  # since when, oldest first
        self._now = 0  # This clock ticks once a second, which costs less than a timer for each call.
        self._rejections = Tasks()

    async def request_of(self, context: Context) -> bytes | None:
        """Waits for a call's request. Gives None if the caller has finished without sending one."""
        waiting = self._waiting
        if len(waiting) >= _MAX_WAITING:
            message = "Too many calls are waiting for their request, and this was the slowest. Try again."
            self._reject(next(iter(waiting)), Refusal(Reason.OVERLOADED, message, retry_after=200))
        waiting[context] = self._now
        try:
            request = await context.read()
        finally:
            was_rejected = waiting.pop(context, None) is None
        if was_rejected:
            raise asyncio.CancelledError
        return request if isinstance(request, bytes) else None

    async def enforce_deadlines(self) -> None:
        """Refuses the calls whose request is late, for as long as the server runs."""
        while True:
            await timing.sleep(SECOND)
            self._now += SECOND
            for context, since in list(self._waiting.items()):
                if self._now - since > ARRIVAL_LIMIT:
                    message = f"The request did not arrive within {ARRIVAL_LIMIT // SECOND} s."
                    self._reject(context, Refusal(Reason.REQUEST_TOO_SLOW, message))

    def _reject(self, context: Context, refusal: Refusal) -> None:
        async def send_status() -> None:
            with contextlib.suppress(grpc.aio.BaseError):  # gRPC's `abort` always raises.
                await refuse(context, refusal)

        del self._waiting[context]
        self._rejections.start(send_status())
