"""The two streams."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import Protocol

from skyjo.engine import Game
from skyjo.games.access import Grant
from skyjo.games.credentials import Caller
from skyjo.games.errors import version_ahead
from skyjo.games.followers import GameState
from skyjo.games.match import Entry
from skyjo.games.matches import Matches, MatchSnapshot
from skyjo.games.presence import Seats
from skyjo.games.service import Service
from skyjo.games.wire.events import add_events
from skyjo.games.wire.updates import Answer
from skyjo.games.wire.values import presence_message
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api

VERSIONS_PER_MESSAGE = 200


class Outlet(Protocol):
    """Where a stream's messages go. Sending waits while the reader is slow."""

    async def open(self) -> None:
        """Tells the caller that the stream was accepted, if no message has yet."""

    async def send(self, message: Answer) -> None: ...


async def watch_game(service: Service, grant: Grant, request: api.WatchGameRequest, outlet: Outlet) -> None:
    match = grant.snapshot.match
    after_version = request.after_version if request.HasField("after_version") else match.game.version
    watcher = Watcher(service.matches, grant, outlet, after_version)
    if not match.game.rules.presence:
        await watcher.start(None)
        if watcher.has_seen_the_end:
            return
    with service.followers.follow(match.id) as follower, service.presence.watching(match, grant.viewer):
        if match.game.rules.presence:  # only ever from the follower, so that an older reading never follows a newer
            await watcher.start((await follower.state_after(None)).connected or frozenset())
        state = None
        while not watcher.has_seen_the_end:
            state = await follower.state_after(state)
            await watcher.advance_to(state)


class Watcher:
    """One stream of one game. It queues nothing, and only remembers what it last sent."""

    def __init__(self, matches: Matches, grant: Grant, outlet: Outlet, after_version: int) -> None:
        self._matches = matches
        self._caller = grant.caller
        self._viewer = grant.viewer
        self._snapshot = grant.snapshot
        self._outlet = outlet
        self._sent_version = after_version
        self._connected: Seats | None = None

    @property
    def has_seen_the_end(self) -> bool:
        return self._snapshot.match.game.is_over

    async def start(self, connected: Seats | None) -> None:
        self._see(connected)
        await self._accept(self._snapshot)
        await self._catch_up(())

    async def advance_to(self, state: GameState) -> None:
        known, snapshot = self._snapshot.match, state.snapshot
        has_news = self._see(state.connected)
        if (
            snapshot is None
            or snapshot.match.uid != known.uid
            or snapshot.match.rotations != known.rotations
            or snapshot.match.game.version < self._sent_version
        ):
            # The game is gone, a token was replaced, or the follower is behind. Loading the game tells which.
            await self._accept(await self._matches.reload(self._caller, known))
            state = GameState(self._snapshot)
        elif snapshot.match.game.version == self._sent_version and _clocks(snapshot.match.game) < _clocks(known.game):
            pass  # the follower has yet to see that the clocks were restarted
        else:
            self._snapshot = snapshot
        behind = self._snapshot.match.game.version - self._sent_version
        if behind == 1 and state.recent:
            self._sent_version += 1
            presence = self._presence()
            encoded = None if presence is None else presence.SerializeToString()
            await self._outlet.send(state.encoder.update_for(self._viewer, encoded))
        elif behind or has_news or _clocks(self._snapshot.match.game) != _clocks(known.game):
            await self._catch_up(state.recent)

    def _see(self, connected: Seats | None) -> bool:
        """Whether presence has changed. This watch counts at once, before the store has heard of it."""
        if connected is None:
            return False
        before = self._connected
        self._connected = connected if self._viewer is None else connected | {self._viewer}
        return self._connected != before

    def _presence(self) -> pb.Presence | None:
        return presence_message(self._connected, self._snapshot.match.game.players)

    async def _accept(self, snapshot: MatchSnapshot) -> None:
        match = snapshot.match
        if match.game.version < self._sent_version:
            raise version_ahead("after_version", self._sent_version, match.game.version)
        await self._matches.store.confirm(match.id)
        self._snapshot = snapshot

    async def _catch_up(self, recent: Sequence[Entry]) -> None:
        """Sends at least one message. Only the last has the table."""
        match, _, now, _ = self._snapshot
        version = match.game.version
        while True:
            through = min(self._sent_version + VERSIONS_PER_MESSAGE, version)
            if version - self._sent_version <= len(recent):
                entries = [entry for entry in recent if entry.version > self._sent_version]
            else:
                entries = await self._matches.history(self._caller, match, self._sent_version, through)
            message = api.WatchGameResponse(presence=self._presence() if through == version else None)
            add_events(message.events, entries, match.game.players, self._viewer)
            if through == version:
                fill_view(message.game, match, self._viewer, now)
            self._sent_version = through
            await self._outlet.send(message)
            if through == version:
                return


def _clocks(game: Game) -> list[int]:
    """Within one version, these change only after an outage, and only grow."""
    return [game.clock_started, *(player.away_since or 0 for player in game.players)]


async def watch_results(service: Service, caller: Caller, request: api.WatchResultsRequest, outlet: Outlet) -> None:
    async with aclosing(service.results.pages(request.cursor)) as pages:
        async for page in pages:
            await outlet.open()
            for result in page:
                await outlet.send(result)
