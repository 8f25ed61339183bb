"""What one row is measured on: its processes, the games played against them, and the CPU time that they take."""

import asyncio
import pstats
import re
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from skyjo.tools.load.deployment import Connect, Deployment, connect
from skyjo.tools.load.game import Game
from skyjo.tools.load.game_pool import GamePool
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.player import Choose, choose
from tests.support.processes import API_KEY, Process, RedisServer, Replica, environment
from tests.support.waiting import eventually

HERE = Path(__file__).resolve().parent
LONGEST_GAME = 1000  # as a target score: no game ends, or is dealt, while moves are counted


class Size(NamedTuple):
    games: int = 64
    rounds: int = 15
    moves_a_game: int = 30  # in one round
    new_games: int = 2000
    whole_games: int = 64
    stored_games: int = 100_000
    old_games: int = 16
    old_version: int = 5000
    idle_streams: int = 10_000
    paced_seconds: float = 2
    long_version: int = 20_000
    heavy_calls: int = 500
    bot_games: int = 1000
    timed_rounds: int = 5
    timed_seconds: float = 1.5


TINY = Size(4, 2, 20, 40, 2, 200, 2, 250, 40, 0.3, 300, 4, 10, 1, 0.2)


class Row(NamedTuple):
    title: str
    samples: list[float]  # one a round
    reach: float  # the target
    push: float | None  # the stretch target
    figures: str
    unit: str = "x"
    is_floor: bool = False  # whether more is better

    @property
    def value(self) -> float:
        return median(self.samples)

    def meets(self, target: float) -> bool:
        return self.value >= target if self.is_floor else self.value <= target


class Stack(NamedTuple):
    """One server on a Redis of its own."""

    server: Replica
    redis: RedisServer

    @property
    def pids(self) -> list[int]:
        return [self.server.pid, self.redis.pid]


class Side(NamedTuple):
    """One side of a ratio. `play` makes a round of moves, and returns how many."""

    pids: Sequence[int]
    play: Callable[[], Awaitable[int]]
    prepare: Callable[[], Awaitable[None]] | None = None


class Cost(NamedTuple):
    """Microseconds of CPU time for a move, in each round and for each process."""

    rounds: list[list[float]]

    @property
    def total(self) -> float:
        return median(map(sum, self.rounds))

    def over(self, other: "Cost") -> list[float]:
        return [sum(ours) / sum(theirs) for ours, theirs in zip(self.rounds, other.rounds, strict=True)]

    def __str__(self) -> str:
        _, *redis = map(median, zip(*self.rounds, strict=True))
        return f"{self.total:.0f} µs" + "".join(f" (Redis {share:.0f})" for share in redis)


class Listener(Process):
    """A program that prints where it listens."""

    def __init__(self, *command: str | Path, **variables: str) -> None:
        Process.__init__(self, command, environment(**variables))

    def is_ready(self) -> bool:
        match = re.search(r"listening on (\S+)\n", self.output)
        self.address = match[1] if match else ""
        return bool(match)


class Rig(AsyncExitStack):
    """Starts a row's processes and games, and stops them on exit."""

    def __init__(self, size: Size, profile: Path | None) -> None:
        super().__init__()
        self.size = size
        self._profile = profile

    def stack(self) -> Stack:
        redis = self.enter_context(RedisServer())
        launcher = (HERE / "profiled.py", self._profile) if self._profile else ("-m", "skyjo")
        return Stack(self.enter_context(Replica(store=redis.url, skyjo=(sys.executable, *launcher))), redis)

    def deployment(self, target: str, connect: Connect = connect, **plan: Any) -> Deployment:
        plan = {"games": self.size.games, "target_score": LONGEST_GAME} | plan
        deployment = Deployment(Plan((Target.parse(target),), api_key=API_KEY, **plan), connect)
        self.push_async_callback(deployment.close)
        return deployment

    async def pool(self, target: str, choose: Choose = choose, **plan: Any) -> GamePool:
        pool = GamePool(self.deployment(target, **plan), choose)
        self.callback(_stop_watching, pool)
        await pool.open()
        return pool

    async def side(self, pids: Sequence[int], target: str, **plan: Any) -> Side:
        pool = await self.pool(target, **plan)
        return Side(pids, lambda: play(pool, self.size.moves_a_game))

    async def costs(self, *sides: Side, rounds: int | None = None) -> list[Cost]:
        """The sides take turns, so that noise affects them alike. The first round only warms them up."""
        costs = [Cost([]) for _ in sides]
        for number in range(1 + (rounds or self.size.rounds)):
            for side, cost in list(zip(sides, costs, strict=True))[:: -1 if number % 2 else 1]:
                if side.prepare:
                    await side.prepare()
                before = [cpu_seconds(pid) for pid in side.pids]
                moves = await side.play()
                spent = [cpu_seconds(pid) - start for pid, start in zip(side.pids, before, strict=True)]
                if number:
                    cost.rounds.append([1e6 * seconds / moves for seconds in spent])
        await self.profile(sides[0])
        return costs

    async def profile(self, side: Side) -> None:
        """In rounds of its own, because profiling slows the server."""
        if self._profile is None:
            return
        self._profile.unlink(missing_ok=True)
        server = psutil.Process(side.pids[0])
        server.send_signal(signal.SIGUSR1)
        moves = sum([await side.play() for _ in range(3)])
        server.send_signal(signal.SIGUSR2)
        await eventually(self._profile.exists)
        with self._profile.with_suffix(".txt").open("w") as text:
            print(f"{moves} moves", file=text)
            pstats.Stats(str(self._profile), stream=text).sort_stats("tottime").print_stats(70)


async def play(pool: GamePool, moves_a_game: int) -> int:
    """Makes up to `moves_a_game` moves in every game, unpaced, and waits for the watchers. Returns the moves made."""

    async def play_game(game: Game) -> None:
        for _ in range(moves_a_game):
            if game.is_playable:
                await game.move(time.monotonic())

    await asyncio.gather(*map(play_game, pool.games))
    await eventually(
        lambda: all(watcher.version == game.view.version for game in pool.games for watcher in game.watchers)
    )
    tally = pool.deployment.take_tally()
    if tally.errors or tally.faults:
        raise RuntimeError(f"The server failed under the benchmark: {dict(tally.errors)} {dict(tally.faults)}")
    return tally.moves


def cpu_seconds(pid: int) -> float:
    """CPU time of all the process's threads. Linux has a precise clock for it; psutil counts in steps of 10 ms."""
    if sys.platform == "linux":
        return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(pid) returns
    return sum(psutil.Process(pid).cpu_times()[:2])


def _stop_watching(pool: GamePool) -> None:
    for game in pool.games:
        for watcher in game.watchers:
            watcher.task.cancel()
