"""What the migrations of both stores share. A store cannot read its own bytes, so it is given a `Converter`."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple, Protocol

from skyjo import timing
from skyjo.units import SECOND

log = logging.getLogger(__name__)

# Version 1 is that of releases 1.0 and 1.1. Replicas share a store only if their releases have the same version.
STORE_VERSION = 2
# A batch takes this many games or results, which holds the store for a few milliseconds.
BATCH_SIZE = 100
_LOG_INTERVAL = 2 * SECOND


class OldStore(Protocol):
    """What a converter may look up. The bytes are empty where the store has none."""

    async def snapshot(self, game_id: str) -> bytes:
        """Reads a game's snapshot."""

    async def log_entry(self, game_id: str, version: int) -> bytes:
        """Reads one version of a game's log."""


class Converted(NamedTuple):
    """A game as this release would have stored it."""

    snapshot: bytes
    tags: list[bytes]


class Converter(NamedTuple):
    """Turns what an earlier release stored into what this one would have."""

    game: Callable[[OldStore, str, bytes], Awaitable[Converted]]  # takes the game's id and its snapshot
    result: Callable[[OldStore, bytes], Awaitable[bytes]]


class Progress:
    """Logs a migration: its start, its counts every few seconds, and its end."""

    def __init__(self) -> None:
        self._counts = Counter(games=0, results=0)
        self._log("Migrating the store")

    def add(self, **counts: int) -> None:
        """Counts what a batch has converted."""
        self._counts.update(counts)
        if timing.monotonic() >= self._next_line_at:
            self._log("Migrating the store")

    def end(self) -> None:
        """Logs that the migration is done."""
        self._log("The store is up to date")

    def _log(self, message: str) -> None:
        self._next_line_at = timing.monotonic() + _LOG_INTERVAL
        log.info(message, extra={"fields": {"store_version": STORE_VERSION, **self._counts}})
