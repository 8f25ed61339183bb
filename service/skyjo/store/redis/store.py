"""The store's interface, in terms of keys and scripts."""

import asyncio
import re
import secrets
from collections.abc import Callable, Collection, Coroutine
from typing import Any, TypeVar

from skyjo.store.base import (
    STAMP_SIZE,
    BadCursor,
    Commit,
    CursorExpired,
    Damaged,
    Loaded,
    Misconfigured,
    Result,
    StoreError,
    Unlisten,
    new_stamp,
)
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import Keys, Partition
from skyjo.store.redis.router import Router
from skyjo.store.redis.subscriber import Subscriber
from skyjo.store.redis.url import parse_url

T = TypeVar("T")

_TRIM_BATCH = 1000
# One frozen shard of a cluster must not hold up the clocks of games on the others.
_SHARD_SECONDS = 0.5


class RedisStore:
    def __init__(self, url: str, namespace: str, wait_for_replica: bool) -> None:
        self._keys = Keys(namespace)
        self._router = Router(parse_url(url), wait_for_replica)
        self._wait_for_replica = wait_for_replica
        self._is_cluster = self._router.url.mode == "cluster"
        self._sender_id = secrets.token_bytes(8)
        self._subscriber = Subscriber(self._router, self._sender_id)

    async def open(self) -> list[str]:
        await self._router.open()
        reports = await asyncio.gather(*(self._inspect(slot, key) for slot, key in self._one_key_per_node()))
        await self.ping()
        return list(dict.fromkeys(warning for warnings in reports for warning in warnings))

    async def _inspect(self, slot: int, key: str) -> list[str]:
        # Managed Redis may forbid CONFIG, so this asks INFO.
        warnings = self._check_info((await self._router.command(slot, "INFO")).decode(errors="replace"))
        needs = int(self._wait_for_replica), self._router.url.mode
        if forbidden := await self._router.run(scripts.CHECK_ACCESS, slot, (key,), *needs):
            raise Misconfigured(f"The Redis user may not run {forbidden.decode()} on this namespace: widen its ACL.")
        return warnings

    def _check_info(self, report: str) -> list[str]:
        info = dict(re.findall(r"^(\w+):(.*?)\r?$", report, re.MULTILINE))
        if int(info.get("redis_version", "7").partition(".")[0]) < 7:
            raise Misconfigured(f"Redis 7 or later is needed, and this is {info['redis_version']}.")
        if info.get("cluster_enabled") == "1" and not self._is_cluster:
            raise Misconfigured("This Redis is part of a cluster: use a redis+cluster:// URL.")
        warnings = []
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            warnings.append(f"Redis's maxmemory-policy is {policy}. Eviction tears games apart: set it to noeviction.")
        if self._wait_for_replica and info.get("connected_slaves") == "0":
            warnings.append("Redis has no replica. With SKYJO_DURABILITY=replica, changes fail until it has one.")
        return warnings

    def _one_key_per_node(self) -> list[tuple[int, str]]:
        keys = [(self._keys.results_slot, self._keys.results), *((p.slot, p.due) for p in self._keys.partitions)]
        return list({self._router.topology.node_for(slot): (slot, key) for slot, key in keys}.values())

    async def close(self) -> None:
        await self._subscriber.close()
        await self._router.close()

    async def ping(self) -> None:
        await asyncio.gather(*(self._router.run(scripts.PING, slot, (key,)) for slot, key in self._one_key_per_node()))

    async def load(self, game_id: str, request_key: bytes | None = None) -> Loaded:
        partition = self._keys.partition_of(game_id)
        keys = partition.game(game_id), partition.requests(game_id)
        load = scripts.LOAD, partition.slot, keys, request_key or b""
        now, stored, request_version = await self._router.run(*load)
        if stored is None and self._wait_for_replica:
            # A former primary may lack the game, and callers give up on one that is gone. So confirm, and read again.
            await self.confirm(game_id)
            now, stored, request_version = await self._router.run(*load)
        if stored is None:
            return Loaded(now, b"", None, None)
        return Loaded(now, stored[:STAMP_SIZE], stored[STAMP_SIZE:], int(request_version) if request_version else None)

    async def create(self, game_id: str, snapshot: bytes, entry: bytes, due_at: int) -> bytes | None:
        partition, stamp = self._keys.partition_of(game_id), new_stamp()
        keys = partition.all_of(game_id)
        created = await self._router.run(scripts.CREATE, partition.slot, keys, game_id, stamp + snapshot, entry, due_at)
        return stamp if created else None

    async def commit(self, game_id: str, stamp: bytes, commit: Commit) -> bytes | None:
        partition, next_stamp = self._keys.partition_of(game_id), new_stamp()
        written = await self._router.run(
            scripts.COMMIT_EVEN_IF_FULL if commit.even_if_full else scripts.COMMIT,
            partition.slot,
            partition.all_of(game_id)[:4],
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
        if self._wait_for_replica:
            await self._fence(self._keys.partition_of(game_id))

    async def _fence(self, partition: Partition) -> None:
        await self._router.run(scripts.FENCE, partition.slot, (partition.fence,))

    async def read_log(self, game_id: str, after: int, through: int) -> list[bytes]:
        if after >= through:
            return []
        partition = self._keys.partition_of(game_id)
        return list(await self._read(partition, "LRANGE", partition.log(game_id), after, through - 1))

    async def _read(self, partition: Partition, command: str, key: str, *arguments: str | int) -> Any:
        return await self._router.run(scripts.READ, partition.slot, (key,), command, *arguments)

    async def claim_due(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        share = max(1, limit // len(self._keys.partitions))

        def claim(partition: Partition) -> Coroutine[Any, Any, list[bytes]]:
            return self._router.run(scripts.CLAIM, partition.slot, (partition.due,), overdue_by, lease, share)

        claims = await self._on_each(self._keys.partitions, claim)
        return [game_id.decode(errors="replace") for ids in claims for game_id in ids]

    async def renew_claims(self, game_ids: Collection[str], lease: int) -> None:
        ids_in: dict[Partition, list[str]] = {}
        for game_id in game_ids:
            ids_in.setdefault(self._keys.partition_of(game_id), []).append(game_id)

        def renew(partition: Partition) -> Coroutine[Any, Any, None]:
            return self._router.run(scripts.RENEW_CLAIMS, partition.slot, (partition.due,), lease, *ids_in[partition])

        if ids_in:
            await self._on_each(list(ids_in), renew)

    async def _on_each(
        self, partitions: list[Partition], work: Callable[[Partition], Coroutine[Any, Any, T]]
    ) -> list[T]:
        """The answers that came. Raises only if a partition failed and the others had nothing to give."""
        answers: list[T] = []
        failures: list[StoreError] = []

        async def ask(partition: Partition) -> None:
            try:
                answers.append(await work(partition))
            except StoreError as error:
                failures.append(error)

        tasks = [asyncio.create_task(ask(partition)) for partition in partitions]
        try:
            await asyncio.wait(tasks, timeout=_SHARD_SECONDS if self._is_cluster else None)
        finally:
            for task in tasks:
                task.cancel()
        if failures and not any(answers):
            raise failures[0]
        return answers

    async def postpone(self, game_id: str, stamp: bytes, due_at: int) -> None:
        partition = self._keys.partition_of(game_id)
        keys = partition.game(game_id), partition.due
        await self._router.run(scripts.POSTPONE, partition.slot, keys, game_id, stamp, due_at)

    async def retire(self, game_id: str, stamp: bytes, result: bytes | None, keep_for: int) -> bool:
        partition = self._keys.partition_of(game_id)
        # The feed may be on another shard, so this takes two steps. A crash between them repeats the result.
        if result is not None and await self._read(partition, "ZSCORE", partition.due, game_id):
            await self.confirm(game_id)  # no result for an ending that a failover could still undo
            feed = (self._keys.results,)
            await self._router.run(scripts.ADD_RESULT, self._keys.results_slot, feed, result, self._sender_id)
        keys = partition.all_of(game_id)
        return bool(
            await self._router.run(scripts.RETIRE, partition.slot, keys, game_id, stamp, keep_for, self._sender_id)
        )

    async def list_unretired(self, after_id: str, limit: int) -> list[str]:
        ids: list[str] = []
        first, start = (self._keys.partition_of(after_id).number, f"({after_id}") if after_id else (0, "-")
        for partition in self._keys.partitions[first:]:
            page = "BYLEX", "LIMIT", 0, limit - len(ids)
            found = await self._read(partition, "ZRANGE", partition.unretired, start, "+", *page)
            ids += [game_id.decode(errors="replace") for game_id in found]
            if len(ids) == limit:
                break
            start = "-"
        return ids

    async def read_results(self, cursor: str, limit: int) -> list[Result]:
        if cursor and not re.fullmatch(r"[0-9]{1,18}-[0-9]{1,18}", cursor):
            raise BadCursor
        newest_removed, entries = await self._router.run(
            scripts.READ_RESULTS, self._keys.results_slot, (self._keys.results,), f"({cursor}" if cursor else "-", limit
        )
        if cursor and _stream_id(cursor) < _stream_id(newest_removed.decode()):
            raise CursorExpired
        return [Result(entry_id.decode(), fields[1]) for entry_id, fields in entries]

    async def remove_expired(self, keep_results_for: int) -> None:
        slot, feed, removed = self._keys.results_slot, (self._keys.results,), _TRIM_BATCH
        while removed == _TRIM_BATCH:
            removed = await self._router.run(scripts.TRIM_RESULTS, slot, feed, keep_results_for, _TRIM_BATCH)

    async def heartbeat(self, longest_gap: int) -> None:
        partitions = self._keys.partitions if self._is_cluster else self._keys.partitions[:1]
        await self._on_each(partitions, lambda partition: self._heartbeat(partition, longest_gap))

    async def last_outage_end(self, game_id: str, longest_gap: int) -> int:
        # The shards of a cluster fail one by one. Elsewhere, the first partition stands for all.
        partition = self._keys.partition_of(game_id) if self._is_cluster else self._keys.partitions[0]
        return await self._heartbeat(partition, longest_gap)

    async def _heartbeat(self, partition: Partition, longest_gap: int) -> int:
        if self._wait_for_replica:  # first, since a write that no Redis replica confirms stays in the primary
            await self._fence(partition)
        return int(await self._router.run(scripts.HEARTBEAT, partition.slot, (partition.heartbeat,), longest_gap))

    async def set_presence(self, game_id: str, note: bytes, lease: int) -> bool:
        partition = self._keys.partition_of(game_id)
        keys = partition.presence(game_id), partition.game(game_id)
        return bool(await self._router.run(scripts.SET_PRESENCE, partition.slot, keys, self._sender_id, note, lease))

    async def read_presence(self, game_id: str) -> list[bytes]:
        partition = self._keys.partition_of(game_id)
        members = await self._router.run(scripts.READ_PRESENCE, partition.slot, (partition.presence(game_id),))
        return [member[len(self._sender_id) :] for member in members]

    def listen(self, game_id: str | None, wake: Callable[[], None]) -> Unlisten:
        channel = self._keys.results if game_id is None else self._keys.partition_of(game_id).game(game_id)
        return self._subscriber.listen(channel, wake)


def _stream_id(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split("-")))
