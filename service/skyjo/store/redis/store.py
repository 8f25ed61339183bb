"""The store's interface, in terms of keys and scripts."""

import asyncio
import secrets
import time
from collections.abc import Callable, Collection
from typing import Any

from skyjo.store.base import (
    STAMP_SIZE,
    TAG_SIZE,
    Commit,
    Damaged,
    Durability,
    Feed,
    FeedEntry,
    Loaded,
    StoreError,
    Unavailable,
    Unlisten,
    new_stamp,
)
from skyjo.store.migration import Converter
from skyjo.store.redis import scripts
from skyjo.store.redis.claims import Claims
from skyjo.store.redis.deliveries import RedisDeliveries
from skyjo.store.redis.expiry import Expiry
from skyjo.store.redis.feed import FeedStream
from skyjo.store.redis.health import Health
from skyjo.store.redis.heartbeats import Heartbeats
from skyjo.store.redis.keys import PARTITIONS, Keys, Partition
from skyjo.store.redis.migration import Migration
from skyjo.store.redis.router import Router, Word
from skyjo.store.redis.subscriber import Subscriber
from skyjo.store.redis.url import parse_url

# How many partitions a listing reads in each round trip. They are about equally large, so a wider step is taken only
# when they have proved to be small.
_LISTING_STEPS = 2, 8, PARTITIONS
_VERSION_CHECK_SECONDS = 2.0


class RedisStore:
    def __init__(self, url: str, namespace: str, durability: Durability) -> None:
        keys = self._keys = Keys(namespace)
        router = self._router = Router(parse_url(url), durability)
        router.why_closed = "The store has not been opened yet."
        self._sender_id = secrets.token_bytes(8)
        self._subscriber = Subscriber(router, self._sender_id)
        self._feeds = {feed: FeedStream(router, keys.feeds[feed], self._sender_id) for feed in Feed}
        self._claims = Claims(router, keys)
        self._expiry = Expiry(router, self._claims)
        self._heartbeats = Heartbeats(router, keys)
        self._health = Health(router, keys)
        self._migration = Migration(router, keys)
        self._fault = ""  # why the last `open` failed
        self._next_version_check_at = 0.0

    async def open(self, converter: Converter) -> list[str]:
        try:
            await self._router.open()
            # These run side by side, so that games can be played while any shard but the version's is down.
            checks = asyncio.create_task(self._health.inspect()), asyncio.create_task(self._migration.is_needed())
            await asyncio.gather(*checks, return_exceptions=True)
            _, is_outdated = (check.result() for check in checks)
            warnings = await self._health.check(in_depth=True)
            if is_outdated:
                await self._migration.run(converter)
        except StoreError as error:
            self._fault = str(error)
            raise
        self._fault = ""
        return warnings

    async def close(self) -> None:
        await self._subscriber.close()
        await self._router.close()

    async def ping(self) -> None:
        if fault := self._fault or self._router.why_closed:
            raise Unavailable(fault)
        await self._health.check()
        if time.monotonic() >= self._next_version_check_at:
            if await self._migration.is_needed():
                raise Unavailable("The store has no version any more: Redis has lost its data, or was restored.")
            self._next_version_check_at = time.monotonic() + _VERSION_CHECK_SECONDS

    def is_slow(self) -> bool:
        return self._router.is_slow()

    async def load(self, game_id: str, request_key: bytes | None = None) -> Loaded:
        partition = self._keys.partition_of(game_id)
        keys = partition.game(game_id), partition.requests(game_id)
        load = scripts.LOAD, partition.slot, keys, request_key or b""
        now, stored, request_version = await self._router.run(*load)
        if stored is None and self._router.waits_for_replica(partition.slot):
            # A former primary may lack the game, and callers give up on one that is gone. So confirm, and read again.
            await self.confirm(game_id)
            now, stored, request_version = await self._router.run(*load)
        if stored is None:
            return Loaded(now, b"", None, None)
        return Loaded(now, stored[:STAMP_SIZE], stored[STAMP_SIZE:], int(request_version) if request_version else None)

    async def load_with_log(self, game_id: str, after: int, through: int) -> tuple[Loaded, list[bytes]]:
        partition = self._keys.partition_of(game_id)
        keys = partition.game(game_id), partition.log(game_id)
        now, stored, entries = await self._router.run(scripts.LOAD_WITH_LOG, partition.slot, keys, after, through - 1)
        if stored is None:
            return await self.load(game_id), []
        return Loaded(now, stored[:STAMP_SIZE], stored[STAMP_SIZE:], None), entries

    async def create(
        self, game_id: str, snapshot: bytes, entry: bytes, due_at: int, tags: Collection[bytes] = ()
    ) -> bytes | None:
        partition, stamp = self._keys.partition_of(game_id), new_stamp()
        keys = partition.all_of(game_id)
        self._claims.known_until = 0
        game = game_id, stamp + snapshot, entry, due_at, b"".join(tags)
        return stamp if await self._router.run(scripts.CREATE, partition.slot, keys, *game) else None

    async def commit(self, game_id: str, stamp: bytes, commit: Commit) -> bytes | None:
        partition, next_stamp = self._keys.partition_of(game_id), new_stamp()
        self._claims.known_until = 0
        written = await self._router.run(
            scripts.COMMIT_EVEN_IF_FULL if commit.even_if_full else scripts.COMMIT,
            partition.slot,
            (partition.game(game_id), partition.log(game_id), partition.requests(game_id), partition.schedule),
            game_id,
            stamp,
            next_stamp + commit.snapshot,
            commit.version,
            commit.entry or b"",
            commit.due_at,
            commit.request_key or b"",
            self._sender_id,
        )
        if written < 0:
            raise Damaged("The log does not end where the snapshot does.")
        return next_stamp if written else None

    async def confirm(self, game_id: str) -> None:
        partition = self._keys.partition_of(game_id)
        if self._router.waits_for_replica(partition.slot):
            await self._router.run(scripts.FENCE, partition.slot, (partition.fence,))

    async def confirm_end(self, game_id: str) -> None:
        partition = self._keys.partition_of(game_id)
        if self._router.waits_for_replica(partition.slot) and await self._is_unretired(partition, game_id):
            await self.confirm(game_id)

    async def _is_unretired(self, partition: Partition, game_id: str) -> bool:
        return await self._read(partition, "ZSCORE", partition.schedule, game_id) is not None

    async def read_log(self, game_id: str, after: int, through: int) -> list[bytes]:
        if after >= through:
            return []
        partition = self._keys.partition_of(game_id)
        return list(await self._read(partition, "LRANGE", partition.log(game_id), after, through - 1))

    async def _read(self, partition: Partition, command: str, key: str, *arguments: Word) -> Any:
        return await self._router.run(scripts.READ, partition.slot, (key,), command, *arguments)

    async def claim_due(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        return await self._claims.claim(overdue_by, lease, limit)

    async def renew_claims(self, game_ids: Collection[str], lease: int) -> None:
        await self._claims.renew(game_ids, lease)

    async def postpone(self, game_id: str, stamp: bytes, due_at: int) -> None:
        partition = self._keys.partition_of(game_id)
        keys = partition.game(game_id), partition.schedule
        self._claims.known_until = 0
        await self._router.run(scripts.POSTPONE, partition.slot, keys, game_id, stamp, due_at)

    async def retire(self, game_id: str, stamp: bytes, result: bytes | None, keep_for: int) -> bool:
        partition = self._keys.partition_of(game_id)
        # The feed may be on another shard, so this takes two steps. A crash between them repeats the result.
        if result is not None and await self._is_unretired(partition, game_id):
            await self.confirm(game_id)  # no result for an ending that a failover could still undo
            await self.add_to_feed(Feed.RESULTS, result)
        keys = partition.all_of(game_id)
        return bool(
            await self._router.run(scripts.RETIRE, partition.slot, keys, game_id, stamp, keep_for, self._sender_id)
        )

    async def list_unretired(self, after_id: str, limit: int) -> list[str]:
        first = self._keys.partition_of(after_id) if after_id else None

        async def read(partition: Partition, most: int) -> Any:
            start = f"({after_id}" if partition is first else "-"
            return await self._read(partition, "ZRANGE", partition.unretired, start, "+", "BYLEX", "LIMIT", 0, most)

        ids: list[bytes] = []
        unread = self._keys.partitions[first.number if first else 0 :]
        for step in _LISTING_STEPS:
            if len(ids) < limit:
                found = await asyncio.gather(*(read(partition, limit - len(ids)) for partition in unread[:step]))
                ids += [game_id for of_one in found for game_id in of_one]
                unread = unread[step:]
        return [game_id.decode(errors="replace") for game_id in ids[:limit]]

    async def list_tagged(self, tag: bytes, after_id: str, limit: int) -> list[str]:
        first = self._keys.partition_of(after_id) if after_id else self._keys.partitions[0]

        async def read(partition: Partition) -> Any:
            start, end = b"(" + tag + (after_id.encode() if partition is first else b""), b"(" + tag + b"\xff"
            return await self._read(partition, "ZRANGE", partition.tags, start, end, "BYLEX", "LIMIT", 0, limit)

        found = await asyncio.gather(*map(read, self._keys.partitions[first.number :]))
        return [member[TAG_SIZE:].decode(errors="replace") for members in found for member in members][:limit]

    async def add_to_feed(self, feed: Feed, content: bytes, key: str = "") -> None:
        await self._feeds[feed].add(content, key)
        self._subscriber.wake(self._keys.feeds[feed].stream.encode())

    async def read_feed(self, feed: Feed, cursor: str, limit: int) -> list[FeedEntry]:
        return await self._feeds[feed].read(cursor, limit)

    def deliveries(self, feed: Feed) -> RedisDeliveries:
        return RedisDeliveries(self._router, self._keys.feeds[feed])

    async def remove_expired(self, keep_for: int) -> None:
        await self._expiry.remove_expired(keep_for)
        for stream in self._feeds.values():
            await stream.trim(keep_for)

    async def heartbeat(self, longest_gap: int) -> None:
        await self._heartbeats.send(longest_gap)

    async def last_outage_end(self, game_id: str, longest_gap: int, needs_turns: bool = False) -> int:
        return await self._heartbeats.last_outage_end(game_id, longest_gap, needs_turns)

    async def set_presence(self, game_id: str, note: bytes, lease: int) -> bool:
        partition = self._keys.partition_of(game_id)
        keys = partition.presence(game_id), partition.game(game_id)
        return bool(await self._router.run(scripts.SET_PRESENCE, partition.slot, keys, self._sender_id, note, lease))

    async def read_presence(self, game_id: str) -> list[bytes]:
        partition = self._keys.partition_of(game_id)
        members = await self._router.run(scripts.READ_PRESENCE, partition.slot, (partition.presence(game_id),))
        return [member[len(self._sender_id) :] for member in members]

    def listen(self, game_id_or_feed: str | Feed, wake: Callable[[], None]) -> Unlisten:
        if isinstance(game_id_or_feed, Feed):
            return self._subscriber.listen(self._keys.feeds[game_id_or_feed].stream, wake)
        return self._subscriber.listen(self._keys.partition_of(game_id_or_feed).game(game_id_or_feed), wake)
