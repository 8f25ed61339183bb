"""Reads the source of a copy. One of an earlier store version is converted as it is read, and never changed."""

from collections.abc import Sequence

from skyjo.matches.converter import CONVERTER
from skyjo.store.errors import Damaged
from skyjo.store.heartbeats import Outage
from skyjo.store.interface import Feed
from skyjo.store.migration import OldStore
from skyjo.tools.copy.transfer import StoredFeedEntry, StoredGame, Transfer


class Source(OldStore):
    """Gives a store's games and feeds as this release stores them, and looks things up for the converter."""

    def __init__(self, store: Transfer, is_current: bool) -> None:
        self._store = store
        self._is_current = is_current
        self._at_hand: dict[str, StoredGame] = {}

    async def list_games(self) -> dict[str, int]:
        """Lists the length of each game's log, by id."""
        return await self._store.list_games()

    async def outages(self) -> Sequence[Outage]:
        """Reads the outages, of which the last is the move itself."""
        return await self._store.outages()

    async def read_games(self, game_ids: Sequence[str]) -> list[StoredGame | Damaged | None]:
        """Reads whole games, each with its tags and with its snapshot in the newest format."""
        games = await self._store.read_games(game_ids)
        self._at_hand = {game.id: game for game in games if isinstance(game, StoredGame)}
        return [await self._converted(game) if isinstance(game, StoredGame) else game for game in games]

    async def read_feed(self, feed: Feed, after: str, limit: int) -> list[StoredFeedEntry]:
        """Reads the entries after a position, with results converted."""
        entries = await self._store.read_feed(feed, after, limit)
        if self._is_current or feed is not Feed.RESULTS:
            return entries
        return [entry._replace(content=await CONVERTER.result(self, entry.content)) for entry in entries]

    async def snapshot(self, game_id: str) -> bytes:
        game = await self._game(game_id)
        return game.snapshot if game else b""

    async def log_entry(self, game_id: str, version: int) -> bytes:
        game = await self._game(game_id)
        return b"".join(game.log[version - 1 : version] if game else [])

    async def _converted(self, game: StoredGame) -> StoredGame:
        snapshot, tags = await CONVERTER.game(self, game.id, game.snapshot)
        return game._replace(snapshot=snapshot, tags=tags)

    async def _game(self, game_id: str) -> StoredGame | None:
        if game_id not in self._at_hand:
            (game,) = await self._store.read_games([game_id])
            self._at_hand = {game_id: game} if isinstance(game, StoredGame) else {}
        return self._at_hand.get(game_id)
