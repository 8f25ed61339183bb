"""Who has a watch open, on any replica. Each replica keeps a note of its own watchers in the store, under a lease."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from skyjo import timing
from skyjo.model.match import Match
from skyjo.store.errors import StoreError
from skyjo.store.interface import PresenceStore
from skyjo.tasks import Tasks
from skyjo.units import SECOND

# A dead replica's players are gone once its lease has ended and a follower has looked again: 17 s at most.
LEASE = 12 * SECOND
RENEW_INTERVAL = 4 * SECOND
RETRY_PAUSE = 500
CLOSE_GRACE = 1 * SECOND

Seats = frozenset[int]


class _Watches:
    """This process's open watches of one game."""

    def __init__(self) -> None:
        self.by_seat: Counter[tuple[bytes, int]] = Counter()  # The uid is in it, since an id can be used again.
        self.has_changed = asyncio.Event()

    def note(self) -> bytes:
        return b"".join(uid + bytes([seat]) for uid, seat in sorted(self.by_seat))


class Presence:
    """Writes this process's notes, and reads those of all."""

    def __init__(self, store: PresenceStore, on_change: Callable[[str], None]) -> None:
        self._store = store
        self._on_change = on_change  # The store wakes only the other processes.
        self._watches: dict[str, _Watches] = {}
        self._writers = Tasks()

    async def connected(self, match: Match) -> Seats | None:
        """The seats that have a watch open on any replica, or None for a game without the rule."""
        if not match.game.rules.presence:
            return None
        notes = b"".join(await self._store.read(match.id))
        return frozenset(seat for seat in range(len(match.game.players)) if match.uid + bytes([seat]) in notes)

    @contextmanager
    def watching(self, match: Match, seat: int | None) -> Iterator[None]:
        """Counts a seat as connected for as long as its watch is inside this."""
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
        """Gives the notes of the watches that have ended a moment to be taken back."""
        await self._writers.stop(CLOSE_GRACE)

    def _start(self, game_id: str) -> _Watches:
        watches = self._watches[game_id] = _Watches()
        self._writers.start(self._keep_noted(game_id, watches))
        return watches

    async def _keep_noted(self, game_id: str, watches: _Watches) -> None:
        try:
            while watches.by_seat or watches.has_changed.is_set():
                watches.has_changed.clear()
                pause = RENEW_INTERVAL
                try:
                    if await self._store.write(game_id, watches.note(), LEASE):
                        self._on_change(game_id)
                except StoreError:
                    pause = RETRY_PAUSE
                if watches.by_seat:
                    await timing.wait_at_most(pause, watches.has_changed.wait())
        finally:
            del self._watches[game_id]
