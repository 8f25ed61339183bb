"""When each move is due."""

import asyncio
import math
from time import monotonic


class Pace:
    """Keeps one schedule for all the games of a process: whichever game is free takes the next move.

    At a fixed rate the schedule never waits for the server, so a stall counts against every move that it held up.
    """

    def __init__(self, seconds: float = math.inf, rate: float | None = None, phase: float = 0) -> None:
        """Starts the schedule. `phase`, from 0 to 1, shifts it by a part of one interval, to stagger processes."""
        self._start = monotonic()
        self._end = self._start + seconds
        self._rate = rate
        self._phase = phase
        self._taken = 0
        self._sent = 0
        self._sleepers: set[asyncio.Event] = set()

    @property
    def is_over(self) -> bool:
        return monotonic() >= self._end

    @property
    def seconds(self) -> float:
        """Says how long play has lasted so far."""
        return min(monotonic(), self._end) - self._start

    @property
    def unsent(self) -> int:
        """Counts the moves that came due, and for which no game was free in time."""
        return max(0, math.floor(self.seconds * self._rate - self._phase) - self._sent) if self._rate else 0

    def stop(self) -> None:
        """Ends the schedule now, and wakes every game that is waiting for its next move."""
        self._end = min(self._end, monotonic())
        for sleeper in self._sleepers:
            sleeper.set()

    async def next_move(self) -> float | None:
        """Waits until a move is due, and returns the time at which it was due, or None once the time is up."""
        due = now = monotonic()
        if self._rate is not None:
            due = self._start + (self._taken + self._phase) / self._rate
            self._taken += 1
        if now >= self._end:
            return None
        if due > now:
            await self._sleep(min(due, self._end) - now)
            if due >= self._end:
                return None
            due = min(due, monotonic())  # a timer can be up to a millisecond early
        self._sent += 1
        return due

    async def _sleep(self, seconds: float) -> None:
        sleeper = asyncio.Event()
        self._sleepers.add(sleeper)
        timer = asyncio.get_running_loop().call_later(seconds, sleeper.set)
        try:
            await sleeper.wait()
        finally:
            timer.cancel()
            self._sleepers.discard(sleeper)
