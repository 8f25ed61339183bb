"""Runs a plan in processes of its own, and adds up what they count."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from skyjo.tools.load.plan import Plan
from skyjo.tools.load.tally import Fault, Tally
from skyjo.tools.load.worker import CannotRun, Control, work


class Run:
    """Leads one load test: it starts the workers, tells them when to play and stop, and adds up their tallies.

    The first SIGINT or SIGTERM stops play, and games are still checked and deleted. A second kills the workers.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tally = Tally()
        self._signals = 0
        self._ready = 0
        self._error: CannotRun | None = None
        self._workers: dict[Connection, BaseProcess] = {}

    @property
    def was_interrupted(self) -> bool:
        return self._signals > 0

    @property
    def stage(self) -> str:
        """Names what the test is doing now, for the progress display."""
        if self.was_interrupted or self._error or self.tally.seconds >= self.plan.seconds - 1e-6:
            return "Clearing up"
        return "Playing" if self._ready == self.plan.processes else "Dealing"

    def execute(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Runs the test until every worker has exited, and calls `on_progress` all along. Raises `CannotRun`."""
        with _on_signal(self._count_signal):
            try:
                self._start_workers()
                self._supervise(on_progress)
            finally:
                for worker in self._workers:  # a worker stops when its pipe is closed
                    worker.close()
        if self._error:
            left = self.tally.faults[Fault.UNDELETED_GAMES]
            raise CannotRun(f"{self._error} Games that may be left on the server: {left}.") if left else self._error

    def _count_signal(self, *_: object) -> None:
        self._signals += 1

    def _start_workers(self) -> None:
        spawn = multiprocessing.get_context("spawn")  # gRPC does not survive a fork
        with _on_signal(signal.SIG_IGN):  # workers inherit this, so they survive Ctrl-C and delete their games
            for number, share in enumerate(split_plan(self.plan)):
                parent_end, child_end = spawn.Pipe()
                process = spawn.Process(target=work, args=(share, number / self.plan.processes, child_end))
                process.start()
                child_end.close()
                self._workers[parent_end] = process

    def _supervise(self, on_progress: Callable[[], None]) -> None:
        is_stopping = False
        while self._workers:
            if self._signals > 1:
                for process in self._workers.values():
                    process.kill()
                raise CannotRun("Stopped at once. Games whose ids start with load- may be left on the server.")
            if not is_stopping and (self.was_interrupted or self._error):
                is_stopping = True
                self._broadcast(Control.STOP)
            ready = wait(list(self._workers), timeout=0.1)
            for worker in [worker for worker in self._workers if worker in ready]:
                self._receive(worker)
            on_progress()

    def _receive(self, worker: Connection) -> None:
        try:
            message = worker.recv()
        except (EOFError, OSError):
            process = self._workers.pop(worker)
            process.join()
            if process.exitcode:
                self._error = CannotRun(f"A process of the load test died, with exit code {process.exitcode}.")
            return
        if isinstance(message, Tally):
            self.tally.add(message)
        elif isinstance(message, CannotRun):
            self._error = self._error or message
        else:
            self._ready += 1
            if self._ready == self.plan.processes:
                self._broadcast(Control.GO)

    def _broadcast(self, control: Control) -> None:
        for worker in self._workers:
            with suppress(OSError):
                worker.send(control)


def split_plan(plan: Plan) -> Iterator[Plan]:
    """Shares the games and the rate out into one plan for each process. Each starts at the next target."""
    for number in range(plan.processes):
        games = len(range(number, plan.games, plan.processes))
        first = number % len(plan.targets)
        targets = plan.targets[first:] + plan.targets[:first]
        yield replace(
            plan, targets=targets, games=games, rate=plan.rate and plan.rate * games / plan.games, processes=1
        )


@contextmanager
def _on_signal(handler: Any) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
