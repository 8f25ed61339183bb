"""Work that is long or can wait, such as a bot's move or reading a history, runs in short slices between the calls."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from skyjo import timing

T = TypeVar("T")

# The event loop's timers can make no shorter pause than this.
_SHORTEST_PAUSE = 1
# A pause that calls have filled is followed by another.
_BUSY_SHARE = 0.5
_MOST_PAUSES = 4


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Cuts a sequence into parts of this size, of which the last may be shorter."""
    return [items[start : start + size] for start in range(0, len(items), size)]


class Pacer:
    """Lets one slice run at a time, of each owner in rotation, and pauses for as long as the slices took.

    So such work gets half of the core at most, and a fifth if calls need the rest. An owner with much of it delays
    another by one slice. A slice is what a task does from being let through to its next wait: keep it under half a
    millisecond.
    """

    def __init__(self) -> None:
        self._queues: OrderedDict[Hashable, deque[asyncio.Future[None]]] = OrderedDict()
        self._runner: asyncio.Task[None] | None = None
        self._slice_began = 0.0
        self._worked = 0.0  # since the last pause

    async def next_slice(self, owner: Hashable) -> None:
        """Waits until the caller may do its next slice of work."""
        waiter = asyncio.get_running_loop().create_future()
        self.let_through(owner, [waiter])
        await waiter

    def let_through(self, owner: Hashable, waiters: Iterable[asyncio.Future[None]]) -> None:
        """Wakes these waiting tasks, each in a slice of its own."""
        self._queues.setdefault(owner, deque()).extend(waiters)
        self._runner = self._runner or asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._queues:
            owner, waiters = self._queues.popitem(last=False)
            waiter = waiters.popleft()
            if waiters:
                self._queues[owner] = waiters
            if waiter.done():  # Its caller has gone.
                continue
            # Callbacks run in order, so nothing but the slice comes between the two readings of the clock.
            asyncio.get_running_loop().call_soon(self._begin_slice)
            waiter.set_result(None)
            await timing.sleep(0)
            self._worked += timing.thread_time() - self._slice_began
            if self._worked >= _SHORTEST_PAUSE:
                await self._pause()
        self._runner = None

    async def _pause(self) -> None:
        for _ in range(_MOST_PAUSES):
            cpu_time = timing.cpu_time()
            await timing.sleep(self._worked)
            if timing.cpu_time() - cpu_time < _BUSY_SHARE * self._worked:
                break
        self._worked = 0

    def _begin_slice(self) -> None:
        self._slice_began = timing.thread_time()
