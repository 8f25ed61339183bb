"""The tables of one process. Each plays one game after another."""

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

_CHORES_AT_ONCE = 64


class Hall:
    def __init__(self, deployment: Deployment, choose: Choose = choose) -> None:
        self.deployment = deployment
        self.tables: list[Game] = []
        self._choose = choose
        self.name = f"load-{secrets.token_hex(5)}"
        self._numbers = count()
        self._undeleted: set[Game] = set()

    async def open(self, is_wanted: Callable[[], bool] = lambda: True) -> None:
        """Deals a game at every table. Raises the first `Failure`."""

        async def deal(_: int) -> None:
            if is_wanted():
                self.tables.append(game := self._new_game())
                await game.deal()

        await for_each(range(self.deployment.plan.games), deal)

    async def play(self, pace: Pace) -> None:
        async with asyncio.TaskGroup() as tables:
            for table in range(len(self.tables)):
                tables.create_task(self._play_at(table, pace))

    async def close(self) -> None:
        """Checks and deletes every game that is left, and counts those for which it could not."""

        async def clear_away(game: Game) -> None:
            if not self.deployment.is_down and not await self._clear_away(game) and game.needs_check:
                self.deployment.tally.faults[Fault.UNCHECKED_GAMES] += 1
                game.needs_check = False
                await self._clear_away(game)

        await for_each(list(self._undeleted), clear_away)
        for game in self._undeleted:
            self.deployment.tally.faults[Fault.UNCHECKED_GAMES] += game.needs_check
            self.deployment.tally.faults[Fault.UNDELETED_GAMES] += 1
            for watcher in game.watchers:
                watcher.task.cancel()

    def _new_game(self) -> Game:
        number = next(self._numbers)
        game = Game(self.deployment, f"{self.name}-{number}", number, self._choose)
        self._undeleted.add(game)
        return game

    async def _play_at(self, table: int, pace: Pace) -> None:
        while not pace.is_over:
            game = self.tables[table]
            if not game.can_go_on:
                await self._replace_game(table)
            elif (due := await pace.next_move()) is not None:
                await game.move(due)
            else:
                return

    async def _replace_game(self, table: int) -> None:
        if not await self._clear_away(self.tables[table]) and self.deployment.is_down:
            await back_off(RETRY_SECONDS)
            return
        self.tables[table] = game = self._new_game()
        try:
            await game.deal()
        except Failure:
            self.deployment.tally.faults[Fault.FAILED_DEALS] += 1
            await back_off(RETRY_SECONDS)

    async def _clear_away(self, game: Game) -> bool:
        with suppress(Failure):
            await game.clear_away()
            self._undeleted.remove(game)
        return game not in self._undeleted


async def for_each(items: Iterable[T], chore: Callable[[T], Awaitable[object]]) -> None:
    """A few at a time. After a failure no more are begun, and it is raised once the others have ended."""
    remaining, failures = iter(items), list[Failure]()

    async def work() -> None:
        for item in remaining:
            if failures:
                return
            try:
                await chore(item)
            except Failure as failure:
                failures.append(failure)

    await asyncio.gather(*(work() for _ in range(_CHORES_AT_ONCE)))
    if failures:
        raise failures[0]
