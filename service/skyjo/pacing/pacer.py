"""Work that is long or can wait, such as a bot's move or reading a history, runs in short steps between the calls."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

# The shortest pause that the event loop's timers can make.
_SLICE_SECONDS = 0.001
# A pause that calls have filled is followed by another.
_BUSY_SHARE = 0.5
_MOST_PAUSES = 4


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class Pacer:
    """Lets one step run at a time, of each owner in rotation, and pauses for as long as the steps took.

    So such work gets half of the core at most, and a fifth if calls need the rest. An owner with much of it delays
    another by one step. A step is what a task does from being let through to its next wait: keep it under half a
    millisecond.
    """

    def __init__(self) -> None:
        self._queues: OrderedDict[Hashable, deque[asyncio.Future[None]]] = OrderedDict()
        self._runner: asyncio.Task[None] | None = None
        self._step_began = 0.0
        self._worked = 0.0  # since the last pause

    async def step(self, owner: Hashable) -> None:
        """Returns when the caller may take its next step."""
        waiter = asyncio.get_running_loop().create_future()
        self.let_through(owner, [waiter])
        await waiter

    def let_through(self, owner: Hashable, waiters: Iterable[asyncio.Future[None]]) -> None:
        """Wakes one or more tasks that are waiting, one for each step."""
        self._queues.setdefault(owner, deque()).extend(waiters)
        self._runner = self._runner or asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._queues:
            owner, waiters = self._queues.popitem(last=False)
            waiter = waiters.popleft()
            if waiters:
                self._queues[owner] = waiters
            if waiter.done():  # its caller has gone
                continue
            # Callbacks run in order, so nothing but the step comes between the two readings of the clock.
            asyncio.get_running_loop().call_soon(self._begin_step)
            waiter.set_result(None)
            await asyncio.sleep(0)
            self._worked += time.thread_time() - self._step_began
            if self._worked >= _SLICE_SECONDS:
                await self._pause()
        self._runner = None

    async def _pause(self) -> None:
        for _ in range(_MOST_PAUSES):
            cpu_time = time.process_time()
            await asyncio.sleep(self._worked)
            if time.process_time() - cpu_time < _BUSY_SHARE * self._worked:
                break
        self._worked = 0

    def _begin_step(self) -> None:
        self._step_began = time.thread_time()
