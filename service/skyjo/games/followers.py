"""Keeps this process up to date with the games that are being watched. Each change is read once for all watchers."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from skyjo.games.credentials import SERVER
from skyjo.games.errors import as_refusal
from skyjo.games.match import Entry
from skyjo.games.matches import Committed, Matches, MatchSnapshot
from skyjo.games.presence import Presence, Seats
from skyjo.games.wire.updates import UpdateEncoder

# Wake-ups can be lost, so each game is also read this often.
RECHECK_SECONDS = 5.0
RETRY_SECONDS = 0.5
RECENT_VERSIONS = 8


@dataclass
class GameState:
    snapshot: MatchSnapshot | None  # None if the game is gone or cannot be read
    recent: tuple[Entry, ...] = ()  # its last versions, for watchers who are nearly up to date
    connected: Seats | None = None  # None without the rule of presence

    @cached_property
    def encoder(self) -> UpdateEncoder:
        assert self.snapshot is not None
        return UpdateEncoder(self.snapshot.match, self.recent[-1], self.snapshot.now)


class Follower:
    """Holds only the latest state. A slow watcher skips to it, and gets the versions between from the store."""

    def __init__(self, matches: Matches, presence: Presence, game_id: str) -> None:
        self._matches = matches
        self._presence = presence
        self._game_id = game_id
        self._loop = asyncio.get_running_loop()
        self.state: GameState | None = None
        self._waiters: set[asyncio.Future[None]] = set()
        self._is_stale = False
        self._reader: asyncio.Task[None] | None = None
        self._unlisten = matches.store.listen(game_id, self.refresh)
        self._recheck = self._loop.call_later(RECHECK_SECONDS * random.random(), self._check_again)
        self.watchers = 0
        self.refresh()

    def close(self) -> None:
        self._unlisten()
        self._recheck.cancel()
        if self._reader is not None:
            self._reader.cancel()

    async def state_after(self, seen: GameState | None) -> GameState:
        while self.state is None or self.state is seen:
            waiter = self._loop.create_future()
            self._waiters.add(waiter)
            try:
                await waiter
            finally:
                self._waiters.discard(waiter)
        return self.state

    def refresh(self) -> None:
        self._is_stale = True
        self._reader = self._reader or self._loop.create_task(self._read_while_stale())

    def on_commit(self, commit: Committed) -> None:
        """A commit that directly follows the known state need not be read back from the store."""
        state = self.state
        if state and state.snapshot and state.snapshot.stamp == commit.previous_stamp:
            recent = (*state.recent, commit.entry)[-RECENT_VERSIONS:] if commit.entry else state.recent
            self._set_state(GameState(commit.snapshot, recent, state.connected))
        else:
            self.refresh()

    def _set_state(self, state: GameState) -> None:
        self.state = state
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    def _check_again(self) -> None:
        self._recheck = self._loop.call_later(RECHECK_SECONDS, self._check_again)
        self.refresh()

    async def _read_while_stale(self) -> None:
        while self._is_stale:
            self._is_stale = False
            known = self.state
            try:
                state = await self._read(known)
            except Exception as error:
                if as_refusal(error).retry_after is not None:  # the streams stay open while the store is away
                    self._is_stale = True
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                state = GameState(None)
            if state is None:
                continue
            if self.state is known:
                self._set_state(state)
            else:  # this process committed during the read, and either may be the newer
                self._is_stale = True
                # Presence is new all the same, and must not wait for a lull in the moves.
                if self.state and state.connected not in (None, self.state.connected):
                    self._set_state(replace(self.state, connected=state.connected))
        self._reader = None

    async def _read(self, known: GameState | None) -> GameState | None:
        """None if nothing has changed."""
        loaded = await self._matches.store.load(self._game_id)
        before = known.snapshot if known else None
        if known and before and before.stamp == loaded.stamp:
            connected = await self._presence.connected(before.match)
            if connected == known.connected:
                return None
            return GameState(before._replace(now=max(before.now, loaded.now)), known.recent, connected)
        snapshot = await self._matches.open(SERVER, self._game_id, loaded)
        await self._matches.store.confirm(self._game_id)
        version = snapshot.match.game.version
        after = max(min(before.match.game.version if before else version, version), version - RECENT_VERSIONS)
        entries = await self._matches.history(SERVER, snapshot.match, after, version) if after < version else []
        return GameState(snapshot, tuple(entries), await self._presence.connected(snapshot.match))


class Followers:
    def __init__(self, matches: Matches, presence: Presence) -> None:
        self._matches = matches
        self._presence = presence
        self._by_game: dict[str, Follower] = {}

    @contextmanager
    def follow(self, game_id: str) -> Iterator[Follower]:
        if game_id not in self._by_game:
            self._by_game[game_id] = Follower(self._matches, self._presence, game_id)
        follower = self._by_game[game_id]
        follower.watchers += 1
        try:
            yield follower
        finally:
            follower.watchers -= 1
            if not follower.watchers:
                self._by_game.pop(game_id).close()

    def on_commit(self, commit: Committed) -> None:
        if follower := self._by_game.get(commit.snapshot.match.id):
            follower.on_commit(commit)

    def on_uncertain_commit(self, game_id: str) -> None:
        self.refresh(game_id)

    def refresh(self, game_id: str) -> None:
        if follower := self._by_game.get(game_id):
            follower.refresh()

    def encoder_for(self, snapshot: MatchSnapshot, entry: Entry) -> UpdateEncoder:
        """Shared with the game's watchers if they are being sent this same commit."""
        follower = self._by_game.get(snapshot.match.id)
        if follower and follower.state and follower.state.snapshot is snapshot:
            return follower.state.encoder
        return UpdateEncoder(snapshot.match, entry, snapshot.now)
