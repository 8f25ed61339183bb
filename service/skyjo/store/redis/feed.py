"""A stream of entries in one order for all readers. An entry's id is its cursor."""

import math
import random
import time

from skyjo.store.base import CursorExpired, Result, check_cursor
from skyjo.store.redis import scripts
from skyjo.store.redis.router import Router

_TRIM_BATCH = 1000
_LONGEST_TRIM_PAUSE_SECONDS = 60  # a restore can bring old entries back
_ID_STEPS = 10**8  # small enough for Lua to add up millions of them exactly

_steps = random.Random()


class Feed:
    def __init__(self, router: Router, key: str, slot: int, sender_id: bytes) -> None:
        self._router = router
        self._place = slot, (key,)
        self._sender_id = sender_id
        self._trimmed_to = math.inf
        self._next_trim = 0.0

    async def add(self, content: bytes) -> None:
        await self._router.run(scripts.ADD_RESULT, *self._place, content, self._sender_id, _steps.randint(1, _ID_STEPS))

    async def read(self, cursor: str, limit: int) -> list[Result]:
        check_cursor(cursor, of_redis=True)
        entries = await self._router.run(scripts.READ_RESULTS, *self._place, cursor, limit)
        if entries is None:
            raise CursorExpired
        return [Result(entry_id.decode(), fields[1]) for entry_id, fields in entries]

    async def trim(self, keep_for: int) -> None:
        """Sends nothing while no entry can be old enough."""
        while keep_for < self._trimmed_to or time.monotonic() >= self._next_trim:
            wait = await self._router.run(scripts.TRIM_RESULTS, *self._place, keep_for, _TRIM_BATCH)
            self._trimmed_to = keep_for
            self._next_trim = time.monotonic() + min(wait / 1000, _LONGEST_TRIM_PAUSE_SECONDS)
            if wait > 0:
                return
