"""Tasks that no caller waits for. Each has an owner, which stops it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from skyjo import timing

T = TypeVar("T")


class Tasks:
    """The running tasks of one owner."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs the work as a task, and keeps that until it has ended."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def stop(self, grace: float = 0) -> None:
        """Gives the tasks this long to end by themselves, cancels the rest, and waits for those."""
        if grace and self._running:
            await timing.wait_at_most(grace, asyncio.wait(self._running))
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
