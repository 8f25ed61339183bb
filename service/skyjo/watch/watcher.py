"""The stream of one game."""

from collections.abc import Awaitable, Sequence
from contextlib import closing, nullcontext
from functools import partial
from typing import Protocol, runtime_checkable

from skyjo.api.access import Grant
from skyjo.api.service import Service
from skyjo.engine import Game
from skyjo.matches.history import VERSIONS_PER_STEP, read_in_steps, take_in_steps
from skyjo.matches.repository import MatchSnapshot
from skyjo.messages.events import add_events
from skyjo.messages.updates import Answer, Update
from skyjo.messages.values import presence_message
from skyjo.messages.views import fill_view
from skyjo.model.match import Entry
from skyjo.model.refusals import version_ahead, versions_lost
from skyjo.pacing.long_answers import Step
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api
from skyjo.watch.followers import GameState
from skyjo.watch.presence import Seats

VERSIONS_PER_MESSAGE = 200


class Outlet(Protocol):
    """Where a stream's messages go. Sending waits while the reader is slow."""

    async def open(self) -> None:
        """Tells the caller that the stream was accepted, if no message has yet."""

    def send(self, message: Answer) -> Awaitable[None]: ...


@runtime_checkable
class QueueOutlet(Outlet, Protocol):
    """One that can take a message without a wait."""

    def has_room(self) -> bool: ...

    def put(self, update: Update) -> None: ...


def watch_game(service: Service, grant: Grant, request: api.WatchGameRequest, outlet: Outlet) -> Awaitable[None]:
    """Is no coroutine, since that would keep the request and the game as first loaded for as long as the watch."""
    after_version = request.after_version if request.HasField("after_version") else grant.snapshot.match.game.version
    return Watcher(service, grant, outlet, after_version).run()


class Watcher:
    """One stream of one game. It queues nothing, and only remembers what it last sent."""

    def __init__(self, service: Service, grant: Grant, outlet: Outlet, after_version: int) -> None:
        self._service = service
        self._matches = service.matches
        self._caller = grant.caller
        self._viewer = grant.viewer
        self._present_seat = None if grant.caller.is_read_only else grant.viewer  # staff who look are not the player
        self._snapshot = grant.snapshot
        self._outlet = outlet
        self._sent_version = after_version
        # When that version was made, if known. A store that goes back makes it again, at another time.
        self._sent_time: int | None = None
        self._connected: Seats | None = None

    async def run(self) -> None:
        has_presence = self._snapshot.match.game.rules.presence
        if not has_presence:
            await self._start(None)
            if self._has_seen_the_end:
                return
        offer = partial(self._offer, self._outlet) if isinstance(self._outlet, QueueOutlet) else None
        with (
            closing(self._service.followers.follow(self._snapshot.match, self._viewer)) as subscription,
            self._service.presence.watching(self._snapshot.match, self._present_seat)
            if has_presence
            else nullcontext(),
        ):
            if has_presence:  # only ever from the follower, so that an older reading never follows a newer
                await self._start((await subscription.state_after(None)).connected or frozenset())
            state = None
            while not self._has_seen_the_end:
                state = await subscription.state_after(state, offer)
                await self._advance_to(state)

    @property
    def _has_seen_the_end(self) -> bool:
        return self._snapshot.match.game.is_over

    async def _start(self, connected: Seats | None) -> None:
        self._see(connected)
        await self._accept(self._snapshot)
        await self._catch_up(GameState(self._snapshot))

    def _offer(self, outlet: QueueOutlet, state: GameState) -> bool:
        """The usual case of `_advance_to`, with no wait in it."""
        snapshot = self._next_in(state)
        if snapshot is None or snapshot.match.game.is_over or not outlet.has_room():
            return False
        outlet.put(self._step_to(snapshot, state))
        return True

    def _next_in(self, state: GameState) -> MatchSnapshot | None:
        """The state's snapshot, if it is the version after the one that was sent, and nothing else has changed."""
        snapshot, known = state.snapshot, self._snapshot
        is_next = (
            snapshot is not None
            and len(state.recent) > 1
            and state.recent[-2][:2] == (self._sent_version, self._sent_time)
            and snapshot.match.uid == known.match.uid
            and snapshot.match.rotations == known.match.rotations
            and snapshot.now >= known.now
        )
        return snapshot if is_next else None

    def _step_to(self, snapshot: MatchSnapshot, state: GameState) -> Update:
        self._snapshot = snapshot
        self._sent_version, self._sent_time = state.recent[-1][:2]
        if state.connected is None and self._connected is None:
            return state.encoder.update_for(self._viewer)
        self._see(state.connected)
        presence = self._presence()
        return state.encoder.update_for(self._viewer, None if presence is None else presence.SerializeToString())

    async def _advance_to(self, state: GameState) -> None:
        if snapshot := self._next_in(state):
            await self._outlet.send(self._step_to(snapshot, state))
            return
        known, snapshot = self._snapshot.match, state.snapshot
        has_news = self._see(state.connected)
        sent = state.entry(self._sent_version)
        if (
            snapshot is None
            or snapshot.match.uid != known.uid
            or snapshot.match.rotations != known.rotations
            or snapshot.match.game.version < self._sent_version
            or (sent is not None and sent.time != self._sent_time)
            or (snapshot.match.game.version > self._sent_version and snapshot.now < self._snapshot.now)
        ):
            # The game is gone, a token was replaced, the store went back or the follower is behind: a load tells which.
            await self._accept(await self._matches.reload(self._caller, known))
            state = GameState(self._snapshot)
        elif snapshot.match.game.version == self._sent_version and _clocks(snapshot.match.game) < _clocks(known.game):
            pass  # the follower has yet to see that the clocks were restarted
        else:
            self._snapshot = snapshot
        game = self._snapshot.match.game
        if game.version > self._sent_version or has_news or _clocks(game) != _clocks(known.game):
            await self._catch_up(state)

    def _see(self, connected: Seats | None) -> bool:
        """Whether presence has changed. This watch counts at once, before the store has heard of it."""
        if connected is None:
            return False
        before = self._connected
        self._connected = connected if self._present_seat is None else connected | {self._present_seat}
        return self._connected != before

    def _presence(self) -> pb.Presence | None:
        return presence_message(self._connected, self._snapshot.match.game.players)

    async def _accept(self, snapshot: MatchSnapshot) -> None:
        match = snapshot.match
        if match.game.version < self._sent_version:
            raise version_ahead("after_version", self._sent_version, match.game.version)
        if match.game.version == self._sent_version and self._sent_time not in (None, match.updated_at):
            raise versions_lost(match.game.version)
        await self._matches.store.confirm(match.id)
        self._snapshot = snapshot

    async def _catch_up(self, state: GameState) -> None:
        """Sends at least one message. Only the last has the table."""
        match, _, now, _ = self._snapshot
        while match.game.version - self._sent_version > VERSIONS_PER_MESSAGE:
            through = self._sent_version + VERSIONS_PER_MESSAGE
            message = await self._with_events(api.WatchGameResponse(), state, through)
            self._sent_version, self._sent_time = through, None
            await self._outlet.send(message)
        last = api.WatchGameResponse(presence=self._presence())
        fill_view(last.game, match, self._viewer, now)
        message = await self._with_events(last, state, match.game.version)
        self._sent_version, self._sent_time = match.game.version, match.updated_at
        await self._outlet.send(message)

    async def _with_events(self, message: api.WatchGameResponse, state: GameState, through: int) -> Answer:
        """Adds those of the versions that have not been sent, up to `through`."""
        (match, stamp, _, _), after, sent_time = self._snapshot, self._sent_version, self._sent_time
        # If the log has both of these, it leads from what was sent to the table that will be.
        known_times = {after: sent_time, match.game.version: match.updated_at}

        async def fill(message: api.WatchGameResponse, step: Step) -> None:
            def take(entries: Sequence[Entry]) -> None:
                if any(known_times.get(entry.version, entry.time) != entry.time for entry in entries):
                    raise versions_lost(match.game.version)
                new = (entry for entry in entries if entry.version > after)
                add_events(message.events, new, match.game.players, self._viewer)

            versions = range(after + 1 if sent_time is None else after, through + 1)
            if state.entry(versions.start):
                first = versions.start - state.recent[0].version
                await take_in_steps(state.recent[first : first + len(versions)], step, take)
            else:
                await read_in_steps(self._matches, self._caller, match, versions, step, take)

        if through == after:
            return message
        key, is_long = (stamp, self._viewer, after, sent_time), through - after > VERSIONS_PER_STEP
        return await self._service.long_answers.complete(message, fill, self._caller, match.id, key, is_long=is_long)


def _clocks(game: Game) -> list[int]:
    """Within one version, these change only after an outage, and only grow."""
    return [game.clock_started, *(player.away_since or 0 for player in game.players)]
