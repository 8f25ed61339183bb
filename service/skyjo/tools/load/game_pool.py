"""The games that one process plays at once. A game that ends is replaced by a new one."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import count
from typing import TypeVar

from skyjo.tools.load.client import RETRY_SECONDS, Failure
from skyjo.tools.load.deployment import Deployment, back_off
from skyjo.tools.load.game import Game
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.player import Choose, choose
from skyjo.tools.load.tally import Fault

T = TypeVar("T")

_CONCURRENCY = 64


class GamePool:
    """Keeps the plan's number of games going, and remembers each one until it is checked and deleted."""

    def __init__(self, deployment: Deployment, choose: Choose = choose) -> None:
        self.deployment = deployment
        self.games: list[Game] = []
        self._choose = choose
        self.id_prefix = f"load-{secrets.token_hex(5)}"
        self._numbers = count()
        self._undeleted: set[Game] = set()

    async def open(self, should_continue: Callable[[], bool] = lambda: True) -> None:
        """Deals as many games as the plan asks for. Raises the first `Failure`."""

        async def deal(_: int) -> None:
            if should_continue():
                self.games.append(game := self._new_game())
                await game.deal()

        await for_each(range(self.deployment.plan.games), deal)

    async def play(self, pace: Pace) -> None:
        """Plays all the games at once, at this pace, until its time is up."""
        async with asyncio.TaskGroup() as tasks:
            for index in range(len(self.games)):
                tasks.create_task(self._keep_playing(index, pace))

    async def close(self) -> None:
        """Checks and deletes every game that is left, and counts those for which it could not."""

        async def clean_up(game: Game) -> None:
            if not self.deployment.is_down and not await self._try_check_and_delete(game) and game.needs_check:
                self.deployment.tally.faults[Fault.UNCHECKED_GAMES] += 1
                game.needs_check = False  # so that the next try only deletes it
                await self._try_check_and_delete(game)

        await for_each(list(self._undeleted), clean_up)
        for game in self._undeleted:
            self.deployment.tally.faults[Fault.UNCHECKED_GAMES] += game.needs_check
            self.deployment.tally.faults[Fault.UNDELETED_GAMES] += 1
            for watcher in game.watchers:
                watcher.task.cancel()

    def _new_game(self) -> Game:
        number = next(self._numbers)
        game = Game(self.deployment, f"{self.id_prefix}-{number}", number, self._choose)
        self._undeleted.add(game)
        return game

    async def _keep_playing(self, index: int, pace: Pace) -> None:
        while not pace.is_over:
            game = self.games[index]
            if not game.is_playable:
                await self._replace_game(index)
            elif (due := await pace.next_move()) is not None:
                await game.move(due)
            else:
                return

    async def _replace_game(self, index: int) -> None:
        if not await self._try_check_and_delete(self.games[index]) and self.deployment.is_down:
            await back_off(RETRY_SECONDS)
            return
        self.games[index] = game = self._new_game()
        try:
            await game.deal()
        except Failure:
            self.deployment.tally.faults[Fault.FAILED_DEALS] += 1
            await back_off(RETRY_SECONDS)

    async def _try_check_and_delete(self, game: Game) -> bool:
        with suppress(Failure):
            await game.check_and_delete()
            self._undeleted.remove(game)
        return game not in self._undeleted


async def for_each(items: Iterable[T], action: Callable[[T], Awaitable[object]]) -> None:
    """Runs a few actions at a time. After a `Failure` it starts no more, waits for those running, and raises it."""
    remaining, failures = iter(items), list[Failure]()

    async def work() -> None:
        for item in remaining:
            if failures:
                return
            try:
                await action(item)
            except Failure as failure:
                failures.append(failure)

    await asyncio.gather(*(work() for _ in range(_CONCURRENCY)))
    if failures:
        raise failures[0]
