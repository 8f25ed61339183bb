"""All the targets as one service: each retry of a call goes to the next target."""

import asyncio
import random
from collections.abc import AsyncGenerator, Awaitable, Callable
from time import monotonic
from typing import TypeVar

from skyjo.tools.load.client import Client, Failure, GameUpdate
from skyjo.tools.load.grpc_client import GrpcClient
from skyjo.tools.load.http_client import HttpClient
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.session.grpc_client import GrpcSessionClient
from skyjo.tools.load.session.websocket_client import WebSocketClient
from skyjo.tools.load.tally import Tally

T = TypeVar("T")

Connect = Callable[[Target, Plan], Client]

_LONGEST_PAUSE_SECONDS = 5
# A server that gives one of these is up, and can still delete games.
_BUSY_REASONS = "STORE_FULL", "OVERLOADED", "RATE_LIMITED"


def connect(target: Target, plan: Plan) -> Client:
    """Returns the kind of client that the target's scheme and the plan's `session` call for."""
    if plan.session:
        return (GrpcSessionClient if target.is_grpc else WebSocketClient)(target, plan)
    return (GrpcClient if target.is_grpc else HttpClient)(target, plan)


class Deployment:
    """Holds a client for each target, retries calls across them, and keeps the process's tally."""

    def __init__(self, plan: Plan, connect: Connect = connect) -> None:
        self.plan = plan
        self.tally = Tally()
        self._clients = [connect(target, plan) for target in plan.targets]
        self._failing_since: float | None = None

    @property
    def is_down(self) -> bool:
        """Says whether calls have found it unavailable, without a break, for longer than the plan's timeout."""
        return self._failing_since is not None and monotonic() - self._failing_since > self.plan.timeout_seconds

    def client(self, number: int) -> Client:
        """Returns the client of a target. Numbers wrap around, so any number names one."""
        return self._clients[number % len(self._clients)]

    def take_tally(self) -> Tally:
        """Returns the tally, and starts a new one."""
        tally, self.tally = self.tally, Tally()
        return tally

    async def call(self, first_target: int, call: Callable[[Client], Awaitable[T]]) -> T:
        """Makes a call, and retries it at target after target while its failure allows, up to the plan's timeout."""
        started, attempt = monotonic(), 0
        while True:
            try:
                answer = await call(self.client(first_target + attempt))
            except Failure as failure:
                self.tally.errors[failure.reason] += 1
                if failure.retry_after is None:
                    raise
                self._failing_since = None if failure.reason in _BUSY_REASONS else self._failing_since or monotonic()
                if self.is_down or monotonic() - started > self.plan.timeout_seconds:
                    raise
                attempt += 1
                await back_off(failure.retry_after)
            else:
                self._failing_since = None
                return answer

    def watch(self, target: int, game_id: str, token: str, after_version: int) -> AsyncGenerator[GameUpdate]:
        """Opens a game's stream at one target. Retrying it is left to the `Watcher`."""
        return self.client(target).watch(game_id, token, after_version)

    def leave(self, game_id: str) -> None:
        """Closes the connections that only this game uses, at every target."""
        for client in self._clients:
            client.leave(game_id)

    async def close(self) -> None:
        """Closes every client."""
        for client in self._clients:
            await client.close()


async def back_off(seconds: float) -> None:
    """Waits before a retry, for a capped time and up to half as much again, so that retries do not come together."""
    await asyncio.sleep(min(seconds, _LONGEST_PAUSE_SECONDS) * random.uniform(1, 1.5))
