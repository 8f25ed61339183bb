"""The feed of games that have ended."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from skyjo.games.credentials import SERVER
from skyjo.games.errors import Refusal
from skyjo.games.matches import Matches, MatchSnapshot
from skyjo.games.wire.summaries import summary_message
from skyjo.store import Result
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
                yield await asyncio.gather(*map(self._response, page))
                cursor = page[-1].cursor if page else cursor
                if len(page) < _PAGE:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(has_changed.wait(), _RECHECK_SECONDS)
        finally:
            unlisten()
            self._readers.discard(has_changed)

    async def _response(self, result: Result) -> api.WatchResultsResponse:
        summary = api.GameSummary.FromString(result.content)
        if not summary.version:  # release 1.0 published it, without that and the reasons for leaving
            for standing in summary.outcome.standings:  # all that can be told if the game has been deleted
                if standing.left_version and not standing.timeouts:
                    standing.leave_reason = pb.LEAVE_REASON_RESIGNED
            with contextlib.suppress(Refusal):
                match = (await self._matches.load(SERVER, summary.game_id)).match
                if match.uid.hex() == summary.uid:
                    summary = summary_message(match)
        return api.WatchResultsResponse(game=summary, cursor=result.cursor)
