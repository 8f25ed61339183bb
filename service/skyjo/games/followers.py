"""Keeps this process up to date with the games that are being watched: one read a change, however many watch."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from skyjo.games.credentials import SERVER
from skyjo.games.errors import as_refusal
from skyjo.games.match import Entry
from skyjo.games.matches import Committed, Matches, MatchSnapshot
from skyjo.games.wire.updates import UpdateEncoder

# Wake-ups can be lost, so each game is also read this often.
RECHECK_SECONDS = 5.0
RETRY_SECONDS = 0.5
RECENT_VERSIONS = 8


@dataclass
class News:
    stored: MatchSnapshot | None  # None if the game is gone or cannot be read
    recent: tuple[Entry, ...] = ()  # its last versions, for watchers who are nearly up to date

    @cached_property
    def bulletin(self) -> UpdateEncoder:
        assert self.stored is not None
        return UpdateEncoder(self.stored.match, self.recent[-1], self.stored.now)


class Follower:
    """Holds only the latest news. A slow watcher skips to it, and gets the versions between from the store."""

    def __init__(self, matches: Matches, game_id: str) -> None:
        self._matches = matches
        self._game_id = game_id
        self._loop = asyncio.get_running_loop()
        self.news: News | None = None
        self._waiting: set[asyncio.Future[None]] = set()
        self._is_stale = False
        self._reader: asyncio.Task[None] | None = None
        self._unlisten = matches.store.listen(game_id, self.wake)
        self._recheck = self._loop.call_later(RECHECK_SECONDS * random.random(), self._check_again)
        self.watchers = 0
        self.wake()

    def close(self) -> None:
        self._unlisten()
        self._recheck.cancel()
        if self._reader is not None:
            self._reader.cancel()

    async def news_after(self, seen: News | None) -> News:
        while self.news is None or self.news is seen:
            arrival = self._loop.create_future()
            self._waiting.add(arrival)
            try:
                await arrival
            finally:
                self._waiting.discard(arrival)
        return self.news

    def wake(self) -> None:
        self._is_stale = True
        self._reader = self._reader or self._loop.create_task(self._read_while_stale())

    def take(self, saved: Committed) -> None:
        """What this process has just stored need not be read back, if it follows on from what is known."""
        news = self.news
        if news and news.stored and news.stored.stamp == saved.previous_stamp:
            recent = (*news.recent, saved.entry)[-RECENT_VERSIONS:] if saved.entry else news.recent
            self._announce(News(saved.stored, recent))
        else:
            self.wake()

    def _announce(self, news: News) -> None:
        self.news = news
        for arrival in self._waiting:
            if not arrival.done():
                arrival.set_result(None)

    def _check_again(self) -> None:
        self._recheck = self._loop.call_later(RECHECK_SECONDS, self._check_again)
        self.wake()

    async def _read_while_stale(self) -> None:
        while self._is_stale:
            self._is_stale = False
            known = self.news
            try:
                news = await self._read(known)
            except Exception as error:
                if as_refusal(error).retry_after is not None:  # the streams stay open while the store is away
                    self._is_stale = True
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                news = News(None)
            if news is None:
                continue
            if self.news is known:
                self._announce(news)
            else:  # overtaken by a commit of this process, and it is not known which is newer
                self._is_stale = True
        self._reader = None

    async def _read(self, known: News | None) -> News | None:
        """None if nothing has changed."""
        loaded = await self._matches.store.load(self._game_id)
        before = known.stored if known else None
        if before and before.stamp == loaded.stamp:
            return None
        stored = self._matches.open(SERVER, self._game_id, loaded)
        await self._matches.store.confirm(self._game_id)
        version = stored.match.game.version
        after = max(min(before.match.game.version if before else version, version), version - RECENT_VERSIONS)
        entries = await self._matches.history(SERVER, stored.match, after, version) if after < version else []
        return News(stored, tuple(entries))


class Followers:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._by_game: dict[str, Follower] = {}

    @contextmanager
    def follow(self, game_id: str) -> Iterator[Follower]:
        if game_id not in self._by_game:
            self._by_game[game_id] = Follower(self._matches, game_id)
        follower = self._by_game[game_id]
        follower.watchers += 1
        try:
            yield follower
        finally:
            follower.watchers -= 1
            if not follower.watchers:
                self._by_game.pop(game_id).close()

    def saved(self, saved: Committed) -> None:
        if follower := self._by_game.get(saved.stored.match.id):
            follower.take(saved)

    def bulletin_of(self, stored: MatchSnapshot, entry: Entry) -> UpdateEncoder:
        """The one that the game's watchers get, if there are any and it is about this very commit."""
        follower = self._by_game.get(stored.match.id)
        if follower and follower.news and follower.news.stored is stored:
            return follower.news.bulletin
        return UpdateEncoder(stored.match, entry, stored.now)

    def perhaps_saved(self, game_id: str) -> None:
        if follower := self._by_game.get(game_id):
            follower.wake()
