"""Gives up on a call that a slow store has held for nearly three seconds.

Each request to the store has a timeout of its own, but a call can make many. A call that is long for another reason,
such as a long history, goes on for as long as the store answers promptly.
"""

import asyncio
import time
from collections.abc import Awaitable
from typing import TypeVar

from skyjo.store import Store, Unavailable

T = TypeVar("T")

DEADLINE_SECONDS = 2.7
_CHECK_SECONDS = 0.1


class Deadlines:
    """One timer serves all calls, since a timer for each would cost every move."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._started: dict[asyncio.Timeout, float] = {}
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, work: Awaitable[T]) -> T:
        timeout = asyncio.timeout(None)
        try:
            async with timeout:
                self._started[timeout] = time.monotonic()
                self._timer = self._timer or asyncio.get_running_loop().call_later(_CHECK_SECONDS, self._check)
                return await work
        except TimeoutError:
            if not timeout.expired():
                raise
            raise Unavailable("The store is too slow.") from None
        finally:
            self._started.pop(timeout, None)

    def _check(self) -> None:
        loop = asyncio.get_running_loop()
        if self._store.is_slow():
            for timeout, started in list(self._started.items()):
                if time.monotonic() - started >= DEADLINE_SECONDS:
                    del self._started[timeout]
                    timeout.reschedule(loop.time())
        self._timer = loop.call_later(_CHECK_SECONDS, self._check) if self._started else None
