"""Follows one stream of one game, and checks that every version arrives once and in order."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from itertools import count, groupby
from time import monotonic

from skyjo.tools.load.client import Failure, GameUpdate
from skyjo.tools.load.deployment import Deployment, back_off
from skyjo.tools.load.player import OVER
from skyjo.tools.load.tally import Fault


class Watcher:
    """Watches a game from its creation on, tallies delays and gaps, and resumes a lost stream at the next target."""

    def __init__(self, deployment: Deployment, game_id: str, token: str, target: int, due_at: Mapping[int, float]):
        self._deployment = deployment
        self._due_at = due_at
        self._has_seen_the_end = False
        self.version = 1
        self.has_started = asyncio.Event()
        self.task = asyncio.create_task(self._follow(game_id, token, target))

    def stop(self) -> None:
        """Stops watching, and counts a gap unless the game's end has arrived. Call it once that is due."""
        self.task.cancel()
        if not self._has_seen_the_end:
            self._deployment.tally.faults[Fault.STREAM_GAPS] += 1

    async def _follow(self, game_id: str, token: str, first_target: int) -> None:
        for target in count(first_target):
            try:
                async with aclosing(self._deployment.watch(target, game_id, token, self.version)) as stream:
                    async for update in stream:
                        self._check_update(update)
                return
            except Failure as failure:
                self._deployment.tally.errors[failure.reason] += 1
                if failure.retry_after is None or self._has_seen_the_end:
                    return
                pause = failure.retry_after
            finally:
                self.has_started.set()
            await back_off(pause)

    def _check_update(self, update: GameUpdate) -> None:
        now, tally, view = monotonic(), self._deployment.tally, update.game
        self.has_started.set()
        for version, _ in groupby([event.version for event in update.events]):
            if version != self.version + 1:
                tally.faults[Fault.STREAM_GAPS] += 1
            elif version in self._due_at:
                tally.watcher_delay.record(now - self._due_at[version])
            self.version = version
        if view.version not in (0, self.version):
            tally.faults[Fault.STREAM_GAPS] += 1
            self.version = view.version
        self._has_seen_the_end = view.phase in OVER
