"""The deliveries of one feed, in keys that share its stream's slot."""

import time
from collections.abc import Sequence

from skyjo.store.deliveries import Attempt, Claimed, Delivery
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import FeedKeys
from skyjo.store.redis.router import Router, Word


class RedisDeliveries:
    def __init__(self, router: Router, keys: FeedKeys) -> None:
        self._router = router
        self._slot = keys.slot
        self._place = keys.slot, keys.for_deliveries()

    async def begin(self, ago: int) -> None:
        asked_at = time.monotonic()
        seconds, micros = await self._router.command(self._slot, "TIME")
        # However long that took, it can only make this earlier.
        since = int(seconds) * 1000 + int(micros) // 1000 - int((time.monotonic() - asked_at) * 1000) - ago
        await self._router.run(scripts.BEGIN_DELIVERIES, *self._place, since)

    async def claim(self, lease: int, limit: int) -> Claimed:
        claimed, *rest = await self._router.run(scripts.CLAIM_DELIVERIES, *self._place, lease, limit)
        return Claimed([Delivery(cursor.decode(), content, failures) for cursor, content, failures in claimed], *rest)

    async def settle(self, attempts: Sequence[Attempt]) -> None:
        words: list[Word] = []
        for (cursor, _, failures), retry_in, has_failed in attempts:
            words += cursor, failures, failures + has_failed, "" if retry_in is None else retry_in
        await self._router.run(scripts.SETTLE_DELIVERIES, *self._place, *words)
