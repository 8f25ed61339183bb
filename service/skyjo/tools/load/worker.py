"""One process of a load test. It deals, waits for `GO`, plays, and always checks and deletes its games."""

import asyncio
from contextlib import aclosing, suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from time import monotonic, process_time

import uvloop

from skyjo.process import allow_many_connections, keep_pauses_short
from skyjo.tools.load.client import CALL_SECONDS, RETRY_SECONDS, Failure, bad_answer, no_answer
from skyjo.tools.load.deployment import Deployment
from skyjo.tools.load.game_pool import GamePool
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.plan import Plan

_TICK_SECONDS = 0.05
_REPORT_SECONDS = 0.5
_SESSION_ATTEMPTS = 10


class Control(Enum):
    """Keeps the workers together: each sends `READY` once it has dealt, and the parent sends `GO` and `STOP`."""

    READY = auto()
    GO = auto()
    STOP = auto()


class CannotRun(Exception):
    """The load test could not start or go on. The message is for the person who ran it."""


def work(plan: Plan, phase: float, parent: Connection) -> None:
    """Runs one process's share of the plan. It sends the parent `READY` or `CannotRun`, and tallies as it goes."""
    allow_many_connections()  # over HTTP, every game and every watcher has one
    uvloop.run(_work(plan, phase, parent))


async def _work(plan: Plan, phase: float, parent: Connection) -> None:
    await _Worker(Deployment(plan), phase, parent).run()


class _Worker:
    def __init__(self, deployment: Deployment, phase: float, parent: Connection) -> None:
        self._deployment = deployment
        self._pool = GamePool(deployment)
        self._phase = phase
        self._parent = parent
        self._go_or_stop = asyncio.Event()
        self._is_stopped = False
        self._pace: Pace | None = None

    async def run(self) -> None:
        asyncio.get_running_loop().add_reader(self._parent.fileno(), self._receive)
        try:
            await self._try_targets()
            await self._deal()
            self._send(Control.READY)
            await self._go_or_stop.wait()
            if not self._is_stopped:
                await self._play()
        except CannotRun as error:
            self._send(error)
        finally:
            await self._pool.close()
            self._send(self._deployment.take_tally())
            await self._deployment.close()

    def _receive(self) -> None:
        try:
            control = self._parent.recv()
        except (EOFError, OSError):  # the parent was killed
            asyncio.get_running_loop().remove_reader(self._parent.fileno())
            control = Control.STOP
        self._go_or_stop.set()
        if control is Control.STOP:
            self._is_stopped = True
            if self._pace is not None:
                self._pace.stop()

    def _send(self, message: object) -> None:
        with suppress(OSError):
            self._parent.send(message)

    async def _try_targets(self) -> None:
        """Tries each target by deleting a game that does not exist, which needs the key and the store."""
        for number, target in enumerate(self._deployment.plan.targets):
            try:
                await self._deployment.client(number).delete(self._pool.id_prefix)
            except Failure as failure:
                is_key = failure.reason in ("BAD_CREDENTIAL", "NOT_ALLOWED")
                advice = " Set SKYJO_API_KEY to one of the server's keys." if is_key else ""
                raise CannotRun(f"{target} failed the first call. {failure}{advice}") from None
            if self._deployment.plan.session and (cause := await self._try_session(number)):
                raise CannotRun(
                    f"{target} gave no session. {cause} For --session, a proxy must pass on gRPC streams or WebSockets."
                )

    async def _try_session(self, target: int) -> Failure | None:
        """Returns why the target gives no session, or None if it gives one.

        A lost session is tried again: if a write meets a stream's end, grpcio drops the status that ended it.
        """
        for _ in range(_SESSION_ATTEMPTS):
            failure = await self._watch_no_game(target)
            if failure is None or failure.reason != "UNAVAILABLE":
                break
            await asyncio.sleep(RETRY_SECONDS)
        return failure

    async def _watch_no_game(self, target: int) -> Failure | None:
        """Watches a game that does not exist. Returns None for the refusal that is due, and otherwise what failed."""
        deployment, game_id = self._deployment, self._pool.id_prefix
        try:
            async with aclosing(deployment.watch(target, game_id, deployment.plan.api_key or "", 0)) as stream:
                await asyncio.wait_for(anext(stream, None), CALL_SECONDS)
        except TimeoutError:
            return no_answer()
        except Failure as failure:
            return None if failure.reason == "GAME_NOT_FOUND" else failure
        finally:
            deployment.leave(game_id)
        return bad_answer()

    async def _deal(self) -> None:
        try:
            await self._pool.open(should_continue=lambda: not self._is_stopped)
        except Failure as failure:
            raise CannotRun(f"The games could not be dealt. {failure}") from None
        keep_pauses_short()

    async def _play(self) -> None:
        plan, cpu_before, started = self._deployment.plan, process_time(), monotonic()
        pace = self._pace = Pace(plan.seconds, plan.rate, self._phase)
        ticker = asyncio.create_task(self._tick(pace))
        await self._pool.play(pace)
        ticker.cancel()
        tally = self._deployment.tally
        tally.seconds, tally.unsent_moves = pace.seconds, pace.unsent
        tally.cpu_share = (process_time() - cpu_before) / (monotonic() - started)

    async def _tick(self, pace: Pace) -> None:
        """Reports progress, and measures the lag of this process's event loop."""
        reported_at = monotonic()
        while True:
            due = monotonic() + _TICK_SECONDS
            await asyncio.sleep(_TICK_SECONDS)
            self._deployment.tally.timer_lateness.record(monotonic() - due)
            if due - reported_at >= _REPORT_SECONDS:
                reported_at, self._deployment.tally.seconds = due, pace.seconds
                self._send(self._deployment.take_tally())
