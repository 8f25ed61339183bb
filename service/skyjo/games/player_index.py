"""Finds a person's games. The store indexes a game as it is created; what it lacks is added here."""

import asyncio
import itertools
from contextlib import suppress
from functools import partial

from skyjo.games.credentials import SERVER
from skyjo.games.errors import Reason, Refusal, as_refusal
from skyjo.games.match import person_tag
from skyjo.games.matches import ATTEMPTS, Matches, too_busy
from skyjo.games.pacer import Pacer, batches
from skyjo.store import Damaged

# The store overlooks a game of release 1.0 that took the place of one which 1.0 retired. So all games are also
# checked unasked, after ever longer pauses: an upgrade's last old replica stops soon after some new one starts.
FIRST_CHECK_SECONDS = 60.0
WAIT_SECONDS = 1.0
_GAMES_AT_ONCE = 8


class PlayerIndex:
    def __init__(self, matches: Matches, pacer: Pacer) -> None:
        self._matches = matches
        self._store = matches.store
        self._pacer = pacer
        self._completion: asyncio.Task[Refusal | None] | None = None

    async def games_of(self, player_id: str, after_id: str, limit: int) -> list[str]:
        """As `Store.list_unretired` pages them. The person may have left some."""
        read = partial(self._store.list_tagged, person_tag(player_id), after_id, limit)
        game_ids, is_complete = await read()
        for _ in range(2):  # the first may have begun before this call; what the second misses is newer than the call
            if not is_complete:
                await self._wait_for_completion()
                game_ids, is_complete = await read()
        return game_ids

    async def _wait_for_completion(self) -> None:
        completion = self._complete()
        await asyncio.wait([completion], timeout=WAIT_SECONDS)
        if not completion.done() or completion.cancelled():
            message = "Games of an older release, or copied ones, are still being indexed by player. Try again."
            raise Refusal(Reason.OVERLOADED, message, retry_after=1)
        if refusal := completion.result():
            raise refusal

    async def keep_complete(self) -> None:
        try:
            for checks in itertools.count():
                await asyncio.sleep(FIRST_CHECK_SECONDS * 2**checks)
                await self._complete()
        finally:
            if self._completion is not None:
                self._completion.cancel()

    def _complete(self) -> asyncio.Task[Refusal | None]:
        if self._completion is None or self._completion.done():
            self._completion = asyncio.create_task(self._add_untagged())
        return self._completion

    async def _add_untagged(self) -> Refusal | None:
        """Returns its failure, which nobody may be waiting for."""
        try:
            async for game_ids in self._store.untagged():
                for some in batches(game_ids, _GAMES_AT_ONCE):
                    await asyncio.gather(*map(self._add, some))
        except Exception as error:
            return as_refusal(error)
        return None

    async def _add(self, game_id: str) -> None:
        await self._pacer.step(self)
        for _ in range(ATTEMPTS):
            loaded, tags = await self._store.load(game_id), []
            with suppress(Refusal, Damaged):  # gone or unreadable, and so in nobody's list
                tags = (await self._matches.open(SERVER, game_id, loaded)).match.tags
            if await self._store.set_tags(game_id, loaded.stamp, tags):
                return
        raise too_busy()
