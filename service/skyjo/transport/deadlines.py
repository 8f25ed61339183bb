"""Gives up on a call that a slow store has held for nearly three seconds.

Each request to the store has a timeout of its own, but a call can make many. A call that is long for another reason,
such as a long history, goes on for as long as the store answers promptly.
"""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

from skyjo.store import Store, Unavailable

T = TypeVar("T")

DEADLINE_SECONDS = 2.7
_CHECK_SECONDS = 0.1


class Deadlines:
    """One timer serves all calls, since a timer for each would cost every move."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._started: dict[asyncio.Task[Any], float] = {}
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, work: Awaitable[T]) -> T:
        task = asyncio.current_task()
        assert task is not None
        self._started[task] = time.monotonic()
        self._timer = self._timer or task.get_loop().call_later(_CHECK_SECONDS, self._check)
        try:
            return await work
        except asyncio.CancelledError:
            if task not in self._started and task.uncancel() == 0:  # cancelled by `_check`, and by nobody else
                raise Unavailable("The store is too slow.") from None
            raise
        finally:
            self._started.pop(task, None)

    def _check(self) -> None:
        if self._store.is_slow():
            for task, started in list(self._started.items()):
                if time.monotonic() - started >= DEADLINE_SECONDS:
                    del self._started[task]
                    task.cancel()
        self._timer = asyncio.get_running_loop().call_later(_CHECK_SECONDS, self._check) if self._started else None
