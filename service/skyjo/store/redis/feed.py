"""A stream of entries in one order for all readers. An entry's id is its cursor."""

import math
import random
import time

from skyjo.store.base import CursorExpired, FeedEntry, check_cursor
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import FeedKeys
from skyjo.store.redis.router import Router

_TRIM_BATCH = 1000
_LONGEST_TRIM_PAUSE_SECONDS = 60  # a restore can bring old entries back
_ID_STEPS = 10**8  # small enough for Lua to add up millions of them exactly

_steps = random.Random()


def new_id_step() -> int:
    """The random part of an entry's id."""
    return _steps.randint(1, _ID_STEPS)


class FeedStream:
    def __init__(self, router: Router, keys: FeedKeys, sender_id: bytes) -> None:
        self._router = router
        self._keys = keys
        self._place = keys.slot, (keys.stream,)
        self._sender_id = sender_id
        self._trimmed_to = math.inf
        self._next_trim = 0.0

    async def add(self, content: bytes, key: str) -> None:
        keys, entry = (self._keys.stream, self._keys.added), (content, key, self._sender_id, new_id_step())
        await self._router.run(scripts.ADD_TO_FEED, self._keys.slot, keys, *entry)

    async def read(self, cursor: str, limit: int) -> list[FeedEntry]:
        check_cursor(cursor, of_redis=True)
        entries = await self._router.run(scripts.READ_FEED, *self._place, cursor, limit)
        if entries is None:
            raise CursorExpired
        return [FeedEntry(entry_id.decode(), fields[1]) for entry_id, fields in entries]

    async def trim(self, keep_for: int) -> None:
        """Sends nothing while no entry can be old enough."""
        while keep_for < self._trimmed_to or time.monotonic() >= self._next_trim:
            wait = await self._router.run(scripts.TRIM_FEED, *self._place, keep_for, _TRIM_BATCH)
            self._trimmed_to = keep_for
            self._next_trim = time.monotonic() + min(wait / 1000, _LONGEST_TRIM_PAUSE_SECONDS)
            if wait > 0:
                return
