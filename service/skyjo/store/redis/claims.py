"""Finds and claims the games that are due, with few commands while none is: managed Redis bills each one."""

import math
import time
from collections.abc import Awaitable, Collection

from skyjo.store.base import Unsupported
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import Keys, Partition
from skyjo.store.redis.router import Router

# How long the due times that were read are relied on. Only another process can make a game due sooner meanwhile.
_KNOWN_SECONDS = 0.5


class Claims:
    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys
        self._is_proxy = False  # of a cluster, which looks like one Redis but refuses keys of several slots
        self._first_due = math.inf
        self.known_until = 0.0  # set to 0 by whoever writes a due time

    async def claim(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        now = time.monotonic()
        if now < min(self.known_until, self._first_due + overdue_by / 1000):
            return []
        waits = await self._waits()
        self.known_until = now + _KNOWN_SECONDS
        self._first_due = now + min(waits.values(), default=math.inf) / 1000
        overdue = [partition for partition, wait in waits.items() if wait <= -overdue_by]

        def claim(partition: Partition) -> Awaitable[list[bytes]]:
            share = max(1, limit // len(overdue))
            return self._router.run(scripts.CLAIM, partition.slot, (partition.due,), overdue_by, lease, share)

        claims = await self._router.on_each(overdue, claim)
        return [game_id.decode(errors="replace") for ids in claims for game_id in ids]

    async def _waits(self) -> dict[Partition, int]:
        """For each partition that has games, the time until its first is due."""
        partitions = self._keys.partitions
        groups = [[partition] for partition in partitions] if self._is_proxy else self._router.by_node(partitions)
        try:
            return dict(pair for pairs in await self._router.on_each(groups, self._waits_in) for pair in pairs)
        except Unsupported:
            if self._is_proxy:
                raise
            self._is_proxy = True
            return await self._waits()

    async def _waits_in(self, group: list[Partition]) -> list[tuple[Partition, int]]:
        keys = tuple(partition.due for partition in group)
        declared = 1 if self._router.is_cluster else len(keys)
        waits = await self._router.run(scripts.FIND_DUE, group[0].slot, keys[:declared], *keys[declared:])
        return [(partition, wait) for partition, wait in zip(group, waits, strict=True) if wait is not None]

    async def renew(self, game_ids: Collection[str], lease: int) -> None:
        ids_in: dict[Partition, list[str]] = {}
        for game_id in game_ids:
            ids_in.setdefault(self._keys.partition_of(game_id), []).append(game_id)

        def renew(partition: Partition) -> Awaitable[None]:
            return self._router.run(scripts.RENEW_CLAIMS, partition.slot, (partition.due,), lease, *ids_in[partition])

        await self._router.on_each(ids_in, renew)
