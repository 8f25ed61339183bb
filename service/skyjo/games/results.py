"""The feed of games that have ended."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from skyjo.games.credentials import SERVER
from skyjo.games.errors import Refusal
from skyjo.games.matches import Matches, MatchSnapshot
from skyjo.games.wire.summaries import summary_message
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api

_PAGE = 200
_RECHECK_SECONDS = 2.0


class Results:
    def __init__(self, matches: Matches, keep_for: int) -> None:
        self._matches = matches
        self._store = matches.store
        self.keep_for = keep_for
        self._readers: set[asyncio.Event] = set()

    async def publish(self, snapshot: MatchSnapshot, *, delete: bool = False) -> bool:
        """Puts an ended game into the feed, and lets it expire or deletes it. False if it has changed meanwhile."""
        summary = summary_message(snapshot.match).SerializeToString(deterministic=True)
        retired = await self._store.retire(snapshot.match.id, snapshot.stamp, summary, 0 if delete else self.keep_for)
        for reader in self._readers:
            reader.set()
        return retired

    async def pages(self, cursor: str) -> AsyncGenerator[list[api.WatchResultsResponse]]:
        """All results after a cursor, for ever. The first page comes at once, and any page may be empty."""
        has_changed = asyncio.Event()
        self._readers.add(has_changed)
        unlisten = self._store.listen(None, has_changed.set)
        try:
            while True:
                has_changed.clear()
                page = await self._store.read_results(cursor, _PAGE)
                responses = [
                    api.WatchResultsResponse(game=api.GameSummary.FromString(result.content), cursor=result.cursor)
                    for result in page
                ]
                await asyncio.gather(*(self._complete(each.game) for each in responses if not each.game.version))
                yield responses
                cursor = page[-1].cursor if page else cursor
                if len(page) < _PAGE:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(has_changed.wait(), _RECHECK_SECONDS)
        finally:
            unlisten()
            self._readers.discard(has_changed)

    async def _complete(self, summary: api.GameSummary) -> None:
        """Fills in a result of release 1.0, which has neither a version nor the reasons for leaving."""
        for standing in summary.outcome.standings:  # all that can be told if the game has been deleted
            if standing.left_version and not standing.timeouts:
                standing.leave_reason = pb.LEAVE_REASON_RESIGNED
        with contextlib.suppress(Refusal):
            match = (await self._matches.load(SERVER, summary.game_id)).match
            if match.uid.hex() == summary.uid:
                summary.CopyFrom(summary_message(match))
