"""The servers that rows are measured on."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tests.support.processes import RedisServer, Replica


class Stack(NamedTuple):
    """One server on a Redis of its own."""

    server: Replica
    redis: RedisServer

    @property
    def pids(self) -> list[int]:
        return [self.server.pid, self.redis.pid]


class Servers(ExitStack):
    """Starts each when it is first asked for, and stops them on exit."""

    def __init__(self, can_profile: bool) -> None:
        super().__init__()
        launcher: Sequence[str | Path]
        launcher = [Path(__file__).resolve().with_name("profiled.py")] if can_profile else ["-m", "skyjo"]
        self.skyjo: Sequence[str | Path] = sys.executable, *launcher
        self._stacks: list[Stack] = []
        self._second_replicas: dict[Stack, Replica] = {}

    def stack(self, number: int) -> Stack:
        while len(self._stacks) <= number:
            redis = self.enter_context(RedisServer())
            self._stacks.append(Stack(self._start_replica(redis), redis))
        return self._stacks[number]

    def second_replica(self, stack: Stack) -> Replica:
        if stack not in self._second_replicas:
            self._second_replicas[stack] = self._start_replica(stack.redis)
        return self._second_replicas[stack]

    def _start_replica(self, redis: RedisServer) -> Replica:
        self.enter_context(replica := Replica(store=redis.url, skyjo=self.skyjo))
        return replica
