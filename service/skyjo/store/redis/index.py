"""The unretired games by tag.

Release 1.0 creates and retires games without a word to the index. So each partition counts the games that its index
covers, and a listing compares that with how many there are.
"""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Collection
from typing import Any

from skyjo.store.base import TAG_SIZE
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import Keys, Partition
from skyjo.store.redis.router import Router


class Index:
    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys

    async def list_tagged(self, tag: bytes, after_id: str, limit: int) -> tuple[list[str], bool]:
        first = self._keys.partition_of(after_id) if after_id else self._keys.partitions[0]

        def read(partition: Partition) -> Awaitable[Any]:
            start = b"(" + tag + (after_id.encode() if partition is first else b"")
            keys = partition.tags, partition.indexed, partition.unretired
            return self._router.run(scripts.LIST_TAGGED, partition.slot, keys, start, b"(" + tag + b"\xff", limit)

        found = await asyncio.gather(*map(read, self._keys.partitions[first.number :]))
        ids = [member[TAG_SIZE:].decode(errors="replace") for members, _ in found for member in members]
        return ids[:limit], all(is_complete for _, is_complete in found)

    async def untagged(self) -> AsyncIterator[list[str]]:
        partitions = self._keys.partitions
        for partition in random.sample(partitions, len(partitions)):  # so that replicas share the work
            keys = partition.tags, partition.indexed, partition.unretired
            ids = await self._router.run(scripts.FIND_UNTAGGED, partition.slot, keys, partition.requests(""))
            yield [game_id.decode(errors="replace") for game_id in ids]

    async def set_tags(self, game_id: str, stamp: bytes, tags: Collection[bytes]) -> bool:
        partition = self._keys.partition_of(game_id)
        keys = partition.all_of(game_id)
        return bool(await self._router.run(scripts.SET_TAGS, partition.slot, keys, game_id, stamp, b"".join(tags)))
