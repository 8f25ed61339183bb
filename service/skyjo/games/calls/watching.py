"""The two streams."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import Protocol

from skyjo.games.credentials import Caller, viewing_seat
from skyjo.games.errors import game_not_found, version_ahead
from skyjo.games.followers import News
from skyjo.games.match import Entry
from skyjo.games.matches import Matches, MatchSnapshot
from skyjo.games.service import Service
from skyjo.games.wire import requests
from skyjo.games.wire.events import add_events
from skyjo.games.wire.updates import Answer
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_service_pb2 as api

VERSIONS_PER_MESSAGE = 200


class Outlet(Protocol):
    """Where a stream's messages go. Sending waits while the reader is slow."""

    async def open(self) -> None:
        """Tells the caller that the stream was accepted, if no message has yet."""

    async def send(self, message: Answer) -> None: ...


async def watch_game(service: Service, caller: Caller, request: api.WatchGameRequest, outlet: Outlet) -> None:
    requests.check_game_and_player(request.game_id, request.player_id)
    requests.check_not_negative("after_version", request.after_version)
    stored = await service.matches.load(caller, request.game_id)
    viewer = viewing_seat(caller, stored.match, request.player_id)
    told = request.after_version if request.HasField("after_version") else stored.match.game.version
    watcher = Watcher(service.matches, caller, viewer, outlet, stored, told)
    await watcher.start()
    if stored.match.game.is_over:
        return
    with service.followers.follow(request.game_id) as follower:
        news = None
        while not watcher.has_seen_the_end:
            news = await follower.news_after(news)
            await watcher.hear(news)


class Watcher:
    """One reader of one game. All it keeps is how far it has got."""

    def __init__(
        self, matches: Matches, caller: Caller, viewer: int | None, outlet: Outlet, stored: MatchSnapshot, told: int
    ) -> None:
        self._matches = matches
        self._caller = caller
        self._viewer = viewer
        self._outlet = outlet
        self._stored = stored
        self._told = told

    @property
    def has_seen_the_end(self) -> bool:
        return self._stored.match.game.is_over

    async def start(self) -> None:
        await self._accept(self._stored)
        await self._catch_up(())

    async def hear(self, news: News) -> None:
        known, stored = self._stored.match, news.stored
        if (
            stored is None
            or stored.match.uid != known.uid
            or stored.match.rotations != known.rotations
            or stored.match.game.version < self._told
        ):
            # The game is gone, a token was replaced, or the news is just old. The store knows which.
            await self._accept(await self._matches.load(self._caller, known.id))
            news = News(self._stored)
        else:
            self._stored = stored
        behind = self._stored.match.game.version - self._told
        if behind == 1 and news.recent:
            self._told += 1
            await self._outlet.send(news.bulletin.update_for(self._viewer))
        elif behind:
            await self._catch_up(news.recent)

    async def _accept(self, stored: MatchSnapshot) -> None:
        match = stored.match
        if match.uid != self._stored.match.uid:
            raise game_not_found(match.id)
        if match.game.version < self._told:
            raise version_ahead("after_version", self._told, match.game.version)
        await self._matches.store.confirm(match.id)
        self._stored = stored

    async def _catch_up(self, recent: Sequence[Entry]) -> None:
        """Sends at least one message. Only the last has the table."""
        match, _, now, _ = self._stored
        version = match.game.version
        while True:
            through = min(self._told + VERSIONS_PER_MESSAGE, version)
            if version - self._told <= len(recent):
                entries = [entry for entry in recent if entry.version > self._told]
            else:
                entries = await self._matches.history(self._caller, match, self._told, through)
            message = api.WatchGameResponse()
            add_events(message.events, entries, match.game.players, self._viewer)
            if through == version:
                fill_view(message.game, match, self._viewer, now)
            self._told = through
            await self._outlet.send(message)
            if through == version:
                return


async def watch_results(service: Service, caller: Caller, request: api.WatchResultsRequest, outlet: Outlet) -> None:
    await service.matches.require_host(caller)
    async with aclosing(service.results.pages(request.cursor)) as pages:
        async for page in pages:
            await outlet.open()
            for result in page:
                await outlet.send(result)
