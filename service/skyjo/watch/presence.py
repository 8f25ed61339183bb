"""Who has a watch open, on any replica. Each replica keeps a note of its own watchers in the store, under a lease."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from skyjo.model.match import Match
from skyjo.store import Store, StoreError

# A dead replica's players are gone once its lease has ended and a follower has looked again: 17 s at most.
LEASE = 12_000
RENEW_SECONDS = 4.0
RETRY_SECONDS = 0.5
CLOSE_SECONDS = 1.0

Seats = frozenset[int]


class _Watches:
    """This process's open watches of one game."""

    def __init__(self) -> None:
        self.by_seat: Counter[tuple[bytes, int]] = Counter()  # with the uid, since a game's id can be used again
        self.has_changed = asyncio.Event()

    def note(self) -> bytes:
        return b"".join(uid + bytes([seat]) for uid, seat in sorted(self.by_seat))


class Presence:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._watches: dict[str, _Watches] = {}
        self._writers: set[asyncio.Task[None]] = set()
        self.on_change: Callable[[str], None] = lambda game_id: None  # the store wakes only other processes

    async def connected(self, match: Match) -> Seats | None:
        """None for a game without the rule."""
        if not match.game.rules.presence:
            return None
        notes = b"".join(await self._store.read_presence(match.id))
        return frozenset(seat for seat in range(len(match.game.players)) if match.uid + bytes([seat]) in notes)

    @contextmanager
    def watching(self, match: Match, seat: int | None) -> Iterator[None]:
        """For a game with the rule."""
        if seat is None:
            yield
            return
        watches = self._watches.get(match.id) or self._start(match.id)
        watch = Counter([(match.uid, seat)])
        watches.by_seat += watch
        watches.has_changed.set()
        try:
            yield
        finally:
            watches.by_seat -= watch
            watches.has_changed.set()

    async def close(self) -> None:
        """Once the watches have ended: gives their notes a moment to be taken back."""
        if self._writers:
            await asyncio.wait(self._writers, timeout=CLOSE_SECONDS)
        for writer in self._writers:
            writer.cancel()

    def _start(self, game_id: str) -> _Watches:
        watches = self._watches[game_id] = _Watches()
        writer = asyncio.create_task(self._keep_noted(game_id, watches))
        self._writers.add(writer)
        writer.add_done_callback(self._writers.discard)
        return watches

    async def _keep_noted(self, game_id: str, watches: _Watches) -> None:
        try:
            while watches.by_seat or watches.has_changed.is_set():
                watches.has_changed.clear()
                pause = RENEW_SECONDS
                try:
                    if await self._store.set_presence(game_id, watches.note(), LEASE):
                        self.on_change(game_id)
                except StoreError:
                    pause = RETRY_SECONDS
                if watches.by_seat:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(pause):
                            await watches.has_changed.wait()
        finally:
            del self._watches[game_id]
