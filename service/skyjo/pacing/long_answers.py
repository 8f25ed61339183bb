"""Answers that grow with a game or a page. Each is made in paced steps, and once for all who ask for it together."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from google.protobuf.message import Message

from skyjo.model.credentials import Caller
from skyjo.pacing.pacer import Pacer

T = TypeVar("T")
M = TypeVar("M", bound=Message)

Step = Callable[[], Awaitable[None]]  # to be awaited before each step of the work

# A crowd takes a while to arrive. Memory needs no other bound, as the pacer limits what can be made in this time.
_KEEP_SECONDS = 1.0
# For one credential and game. The others wait, so that few answers lie half made.
_MADE_AT_ONCE = 8


async def unpaced() -> None:
    """The `Step` of work that is short."""


class LongAnswer(NamedTuple):
    """Stands for one message, whose fields are those of `shared` and those of `own`."""

    shared: Message
    own: Message
    source: "LongAnswers"
    caller: Caller
    key: Hashable

    def SerializeToString(self) -> bytes:
        return self.own.SerializeToString() + self.shared.SerializeToString()

    async def converted(self, convert: Callable[[Message, Step], Coroutine[Any, Any, T]]) -> T:
        """`shared` in another form, which is also made in steps and once."""
        return await self.source.once(self.caller, (self.key, convert), partial(convert, self.shared))


class _Job:
    def __init__(self, task: "asyncio.Task[Any]") -> None:
        self.task = task
        self.callers = 0
        self.handover = asyncio.Lock()  # one caller at a time, so that a crowd takes one place in the pacer's queue


class LongAnswers:
    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._jobs: dict[tuple[Caller, Hashable], _Job] = {}
        self._slots: WeakValueDictionary[tuple[Caller, str], asyncio.Semaphore] = WeakValueDictionary()

    async def complete(
        self,
        own: M,
        fill: Callable[[M, Step], Awaitable[None]],
        caller: Caller,
        game_id: str,
        key: Hashable,
        *,
        is_long: bool,
    ) -> M | LongAnswer:
        """`own` with the fields that `fill` sets. Calls with equal keys must fill in the same."""
        if not is_long:
            await fill(own, unpaced)
            return own

        async def make(step: Step) -> M:
            await fill(shared := type(own)(), step)
            return shared

        name = own.DESCRIPTOR.name, game_id, key
        return LongAnswer(await self.once_for_game(caller, game_id, name, make), own, self, caller, name)

    async def once_for_game(
        self, caller: Caller, game_id: str, key: Hashable, work: Callable[[Step], Awaitable[T]]
    ) -> T:
        """`once`, with only a few at a time for one caller and game."""

        async def work_in_slot(step: Step) -> T:
            async with self._slots.setdefault((caller, game_id), asyncio.Semaphore(_MADE_AT_ONCE)):
                return await work(step)

        return await self.once(caller, key, work_in_slot)

    async def once(self, caller: Caller, key: Hashable, work: Callable[[Step], Coroutine[Any, Any, T]]) -> T:
        """Does the work, or joins it if it has begun. It stops when the last of its callers has gone."""
        job = self._jobs.get((caller, key))
        if job is None:
            job = self._jobs[caller, key] = _Job(asyncio.create_task(work(partial(self._pacer.step, caller))))
            job.task.add_done_callback(lambda _: self._on_done(caller, key, job))
        job.callers += 1
        try:
            async with job.handover:
                if not job.task.done():
                    await asyncio.wait([job.task])
                await self._pacer.step(caller)  # sending it is work too
        finally:
            job.callers -= 1
            if not job.callers and job.task.cancel():
                self._forget(caller, key, job)
        result: T = job.task.result()
        return result

    def _on_done(self, caller: Caller, key: Hashable, job: _Job) -> None:
        if job.task.cancelled() or job.task.exception():
            self._forget(caller, key, job)
        else:
            asyncio.get_running_loop().call_later(_KEEP_SECONDS, self._forget, caller, key, job)

    def _forget(self, caller: Caller, key: Hashable, job: _Job) -> None:
        if self._jobs.get((caller, key)) is job:
            del self._jobs[caller, key]
