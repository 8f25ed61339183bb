"""Brings a Redis from store version 1 to the present one.

Every script can be run again, and by several replicas at once. The last one writes the version.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import compress
from typing import Any

from skyjo import timing
from skyjo.store.errors import Damaged, Full, Misconfigured, Unavailable
from skyjo.store.interface import STAMP_SIZE, Feed
from skyjo.store.migration import BATCH_SIZE, STORE_VERSION, Converter, OldStore, Progress
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import Keys, Partition
from skyjo.store.redis.router import Router
from skyjo.store.redis.scripts import CHANGES, Script
from skyjo.units import SECOND

log = logging.getLogger(__name__)

_READ = Script("migration/read", "allow-oom", runs_while_closed=True)
_READ_UNLESS_FULL = Script("migration/read", runs_while_closed=True)
_TAKE_OVER = Script("migration/take_over", "allow-oom", CHANGES, runs_while_closed=True)
_REWRITE_GAME = Script("migration/rewrite_game", "allow-oom", CHANGES, runs_while_closed=True, includes="tagging")
_READ_RESULTS = Script("migration/read_results", "allow-oom", runs_while_closed=True, includes="feed")
_REWRITE_RESULTS = Script("migration/rewrite_results", "allow-oom", CHANGES, runs_while_closed=True, includes="feed")
_FINISH = Script("migration/finish", "allow-oom", CHANGES, runs_while_closed=True, includes="feed")

# A migration needs these beyond the server's own, unless the store has no games.
_COMMANDS = "PERSIST", "PTTL", "RENAME", "SCAN"
_KEYS_PER_SCAN = 1000
# A replica of release 1.1 sends four heartbeats in this time.
_SILENCE = 2 * SECOND
_POLL_INTERVAL = 100
_WARNING_INTERVAL = 10 * SECOND


class RedisMigration(OldStore):
    """Walks the namespace's games and results, and looks things up for their converter."""

    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys
        results = keys.feeds[Feed.RESULTS]
        self._results_slot = results.slot
        self._results_keys = keys.rewritten_results, results.stream, keys.version

    async def open_if_current(self) -> bool:
        """Opens the router if the store is of this version, and tells whether it is.

        For a newer store, it closes the router and raises `Misconfigured`.
        """
        version = await self._read(self._results_slot, "GET", self._keys.version)
        if version is None:
            return False
        if version == b"%d" % STORE_VERSION:
            self._router.why_closed = ""
            return True
        self._router.why_closed = (
            f"A newer release wrote this store, in version {version.decode(errors='replace')[:9]!r}."
            f" This one has version {STORE_VERSION}, and leaves it as it is."
        )
        raise Misconfigured(self._router.why_closed)

    async def run(self, converter: Converter) -> None:
        """Waits for older replicas to stop, converts what they stored, and opens the router."""
        if has_games := await self._has_games():
            await self._require_commands()
            self._require_room()
        await self._wait_for_older_replicas()
        await asyncio.gather(*(self._take_over(partition, has_games) for partition in self._keys.partitions))
        if not await self._has_games():  # It is asked again, since release 1.0 could deal a game until now.
            if not await self._finish():
                raise Unavailable("A game ended while the store was being set up.")
        else:
            await self._convert(converter)
        self._router.why_closed = ""

    async def _convert(self, converter: Converter) -> None:
        self._router.why_closed = "The store is being migrated."
        progress = Progress()
        async for game_ids in scan_games(self._router, self._keys):
            await asyncio.gather(*(self._rewrite_game(converter, game_id) for game_id in game_ids))
            progress.add(games=len(game_ids))
        while not await self._finish():
            progress.add(results=await self._rewrite_next_results(converter))
        progress.end()

    async def snapshot(self, game_id: str) -> bytes:
        return (await self._stored(game_id))[STAMP_SIZE:]

    async def log_entry(self, game_id: str, version: int) -> bytes:
        partition = self._keys.partition_of(game_id)
        return b"".join(await self._read(partition.slot, "LRANGE", partition.log(game_id), *[version - 1] * 2) or [])

    async def _stored(self, game_id: str) -> bytes:
        partition = self._keys.partition_of(game_id)
        return await self._read(partition.slot, "GET", partition.game(game_id)) or b""

    async def _read(self, slot: int, command: str, key: str, *arguments: int) -> Any:
        return await self._router.run(_READ, slot, (key,), command, *arguments)

    async def _has_games(self) -> bool:
        """Whether the store ever had a game: it is listed as unretired, or its result has made the stream."""
        keys = [(partition.slot, partition.unretired) for partition in self._keys.partitions]
        keys.append((self._results_slot, self._keys.feeds[Feed.RESULTS].stream))
        return any(await asyncio.gather(*(self._read(slot, "EXISTS", key) for slot, key in keys)))

    async def _require_commands(self) -> None:
        if lacking := await lacking_commands(self._router, self._keys, *_COMMANDS):
            raise Misconfigured(
                f"Redis lacks or forbids {', '.join(lacking)}, which the migration of this store needs."
                " Allow them in the Redis user's ACL, or in `rename-command`. Nothing was changed."
            )

    def _require_room(self) -> None:
        for partition in self._keys.partitions:
            if self._router.primary_of(partition.slot).may_evict_soon():
                raise Misconfigured(
                    "Redis is near its maxmemory, and would evict ended games while they are migrated. Until the"
                    " migration has ended, set `maxmemory-policy noeviction` or raise `maxmemory`."
                )

    async def _wait_for_older_replicas(self) -> None:
        """Waits for their heartbeats to stop. An old one proves nothing, since Redis may just have been away."""

        async def heartbeats() -> list[bytes | None]:
            partitions = self._keys.partitions
            found = await asyncio.gather(*(self._read(each.slot, "GET", each.old_heartbeat) for each in partitions))
            for partition in compress(partitions, found):
                await self._require_writable(partition)
            return found

        last, changed_at, next_warning_at = await heartbeats(), timing.monotonic(), 0.0
        while any(last) and timing.monotonic() < changed_at + _SILENCE:
            await timing.sleep(_POLL_INTERVAL)
            before, last = last, await heartbeats()
            if last != before and any(last):
                changed_at = timing.monotonic()
                self._router.why_closed = "Waiting for the replicas of an older release to stop"
                if changed_at >= next_warning_at:
                    next_warning_at = changed_at + _WARNING_INTERVAL
                    log.warning(self._router.why_closed)

    async def _require_writable(self, partition: Partition) -> None:
        try:
            await self._router.run(_READ_UNLESS_FULL, partition.slot, (partition.old_heartbeat,), "EXISTS")
        except Full:
            raise Misconfigured(
                "Redis is full and takes no heartbeat, so a replica of an older release may still be alive."
                " Raise `maxmemory`, and start again."
            ) from None

    async def _take_over(self, partition: Partition, has_games: bool) -> None:
        keys = partition.old_due, partition.schedule, partition.old_heartbeat, partition.tags, partition.old_count
        await self._router.run(_TAKE_OVER, partition.slot, (*keys, partition.heartbeat), int(has_games))

    async def _rewrite_game(self, converter: Converter, game_id: str) -> None:
        partition, stored = self._keys.partition_of(game_id), await self._stored(game_id)
        snapshot, tags = await converter.game(self, game_id, stored[STAMP_SIZE:])
        changed = snapshot if snapshot != stored[STAMP_SIZE:] else b""
        game = game_id, stored[:STAMP_SIZE], changed, b"".join(tags)
        with suppress(Damaged):  # Then it is in nobody's list, as it was before.
            await self._router.run(_REWRITE_GAME, partition.slot, partition.all_of(game_id), *game)

    async def _rewrite_next_results(self, converter: Converter) -> int:
        """Converts a batch into a second stream, since entries cannot be changed. They keep their cursors."""
        after, entries = await self._router.run(_READ_RESULTS, self._results_slot, self._results_keys, BATCH_SIZE)
        contents = await asyncio.gather(*(converter.result(self, fields[1]) for _, fields in entries))
        words = [word for (cursor, _), content in zip(entries, contents, strict=True) for word in (cursor, content)]
        return int(await self._router.run(_REWRITE_RESULTS, self._results_slot, self._results_keys, after, *words))

    async def _finish(self) -> bool:
        """Writes the version, or returns False while results are left to rewrite."""
        return bool(await self._router.run(_FINISH, self._results_slot, self._results_keys, STORE_VERSION))


async def lacking_commands(router: Router, keys: Keys, *commands: str) -> list[str]:
    """Those of these commands that some node lacks or forbids."""
    firsts = router.first_on_each_node(keys.partitions)
    checks = (router.run(scripts.CHECK_COMMANDS, first.slot, (first.schedule,), *commands) for first in firsts)
    return sorted({name.decode() for lists in await asyncio.gather(*checks) for names in lists for name in names})


async def scan_games(router: Router, keys: Keys) -> AsyncIterator[list[str]]:
    """Lists the ids of all games, in batches and maybe some twice. Version 1 has no index of retired games."""

    def servers() -> list[object]:
        return [
            (router.topology.node_for(p.slot), router.primary_of(p.slot).info.get("run_id")) for p in keys.partitions
        ]

    slots = [first.slot for first in router.first_on_each_node(keys.partitions)]
    await asyncio.gather(*(router.command(slot, "TIME") for slot in slots))  # Connecting tells `run_id`.
    before = servers()
    for slot in slots:
        cursor = None
        while cursor != b"0":
            options = "MATCH", keys.every_game, "COUNT", _KEYS_PER_SCAN
            cursor, found = await router.command(slot, "SCAN", cursor or 0, *options)
            ids = [key.partition(b"}:game:")[2].decode(errors="replace") for key in found]
            for first in range(0, len(ids), BATCH_SIZE):
                yield ids[first : first + BATCH_SIZE]
    if servers() != before:  # A cursor of one server skips keys on another.
        raise Unavailable("Redis failed over, or moved slots, while its games were being listed.")
