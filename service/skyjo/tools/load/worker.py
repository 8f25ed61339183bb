"""One process of a load test. It deals, waits for the word to start, plays, and always clears its games away."""

import asyncio
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from time import monotonic, process_time

import uvloop

from skyjo.process import allow_many_connections, keep_pauses_short
from skyjo.tools.load.client import Failure
from skyjo.tools.load.deployment import Deployment
from skyjo.tools.load.hall import Hall
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.plan import Plan

_TICK_SECONDS = 0.05
_REPORT_SECONDS = 0.5


class Word(Enum):
    READY = auto()
    GO = auto()
    STOP = auto()


class CannotRun(Exception):
    pass


def work(plan: Plan, phase: float, parent: Connection) -> None:
    """Sends the parent `READY` or `CannotRun`, and tallies."""
    allow_many_connections()  # over HTTP, every game and every watcher has one
    uvloop.run(_work(plan, phase, parent))


async def _work(plan: Plan, phase: float, parent: Connection) -> None:
    await _Worker(Deployment(plan), phase, parent).run()


class _Worker:
    def __init__(self, deployment: Deployment, phase: float, parent: Connection) -> None:
        self._deployment = deployment
        self._hall = Hall(deployment)
        self._phase = phase
        self._parent = parent
        self._has_heard = asyncio.Event()
        self._is_stopped = False
        self._pace: Pace | None = None

    async def run(self) -> None:
        asyncio.get_running_loop().add_reader(self._parent.fileno(), self._hear)
        try:
            await self._try_targets()
            await self._deal()
            self._tell(Word.READY)
            await self._has_heard.wait()
            if not self._is_stopped:
                await self._play()
        except CannotRun as error:
            self._tell(error)
        finally:
            await self._hall.close()
            self._tell(self._deployment.take_tally())
            await self._deployment.close()

    def _hear(self) -> None:
        try:
            word = self._parent.recv()
        except (EOFError, OSError):  # the parent was killed
            asyncio.get_running_loop().remove_reader(self._parent.fileno())
            word = Word.STOP
        self._has_heard.set()
        if word is Word.STOP:
            self._is_stopped = True
            if self._pace is not None:
                self._pace.stop()

    def _tell(self, message: object) -> None:
        with suppress(OSError):
            self._parent.send(message)

    async def _try_targets(self) -> None:
        """Deleting a game that does not exist needs the key and the store, and changes nothing."""
        for number, target in enumerate(self._deployment.plan.targets):
            try:
                await self._deployment.client(number).delete(self._hall.name)
            except Failure as failure:
                is_key = failure.reason in ("BAD_CREDENTIAL", "NOT_ALLOWED")
                advice = " Set SKYJO_API_KEY to one of the server's keys." if is_key else ""
                raise CannotRun(f"{target} failed the first call. {failure}{advice}") from None

    async def _deal(self) -> None:
        try:
            await self._hall.open(is_wanted=lambda: not self._is_stopped)
        except Failure as failure:
            raise CannotRun(f"The games could not be dealt. {failure}") from None
        keep_pauses_short()

    async def _play(self) -> None:
        plan, cpu_before, started = self._deployment.plan, process_time(), monotonic()
        pace = self._pace = Pace(plan.seconds, plan.rate, self._phase)
        ticker = asyncio.create_task(self._tick(pace))
        await self._hall.play(pace)
        ticker.cancel()
        tally = self._deployment.tally
        tally.seconds, tally.unsent_moves = pace.seconds, pace.unsent
        tally.cpu_share = (process_time() - cpu_before) / (monotonic() - started)

    async def _tick(self, pace: Pace) -> None:
        """Reports progress, and measures how long this process lets something wait that is ready."""
        reported_at = monotonic()
        while True:
            due = monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            self._deployment.tally.own_lateness.record(monotonic() - due)
            if due - reported_at >= _REPORT_SECONDS:
                reported_at, self._deployment.tally.seconds = due, pace.seconds
                self._tell(self._deployment.take_tally())
