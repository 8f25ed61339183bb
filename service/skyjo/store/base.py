"""What a store must do. It keeps opaque bytes, and knows nothing of the game. Times are in milliseconds."""

import random
import re
import time
from collections.abc import Callable, Collection
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from skyjo.store.deliveries import Deliveries
from skyjo.store.migration import Converter

STAMP_SIZE = 8
TAG_SIZE = 8
# Short enough for a caller to hear of a frozen store within three seconds.
TIMEOUT_SECONDS = 2.0
_SLOW_SECONDS = 1.0

_stamps = random.Random()


def new_stamp() -> bytes:
    """Identifies one commit. Versions do not: one can come twice, after a failover or when an id is reused."""
    return _stamps.randbytes(STAMP_SIZE)


def local_time() -> int:
    """By this machine's clock, which is SQLite's."""
    return time.time_ns() // 1_000_000


class RoundTrips:
    """`with round_trips:` times a request. Requests must not overlap."""

    def __init__(self) -> None:
        self._sent_at: float | None = None
        self._slow_until = 0.0

    def __enter__(self) -> None:
        self._sent_at = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._slow_until = time.monotonic() + TIMEOUT_SECONDS if self._is_overdue() else 0.0
        self._sent_at = None

    def are_slow(self) -> bool:
        return self._is_overdue() or time.monotonic() < self._slow_until

    def _is_overdue(self) -> bool:
        sent_at = self._sent_at
        return sent_at is not None and time.monotonic() - sent_at > _SLOW_SECONDS


class Durability(StrEnum):
    """What must have a change before it is answered."""

    SAFE = auto()  # whatever makes it outlive the store's process
    STORE = auto()  # the store alone, however that is run
    REPLICA = auto()  # a Redis replica


class StoreError(Exception):
    pass


class Unavailable(StoreError):
    """No answer. A write may still have landed."""


class Misconfigured(Unavailable):
    """The store's URL, credentials, settings or version are wrong, and waiting does not help."""


class Unsupported(Unavailable):
    """The store lacks a command. What does not need it still works."""


class Full(StoreError):
    """No room. Nothing was written."""


class Damaged(StoreError):
    """What is stored for a game is not what was written. Nothing was changed."""


class BadCursor(StoreError):
    pass


class CursorExpired(StoreError):
    """Entries after the cursor are gone, or it is of another history: the store was restored, replaced or copied."""


def check_cursor(cursor: str, *, of_redis: bool) -> None:
    """A cursor in the form of the other kind of store was given out before a move from that one."""
    if not re.fullmatch(r"[0-9]{0,28}|[0-9]{1,18}-[0-9]{1,18}", cursor):
        raise BadCursor
    if cursor and ("-" in cursor) != of_redis:
        raise CursorExpired


class Loaded(NamedTuple):
    now: int  # by the store's clock, the only one that all replicas share
    stamp: bytes  # empty if there is no such game
    snapshot: bytes | None  # None if there is no such game
    request_version: int | None  # the version that was committed with the request key, if any was


class Commit(NamedTuple):
    snapshot: bytes
    version: int
    entry: bytes | None  # the log's entry for `version`; None if the version stays as it was
    due_at: int
    request_key: bytes | None = None
    even_if_full: bool = False


class Feed(Enum):
    """Each has its entries in one order for all readers, and its own cursors."""

    RESULTS = "results"
    TURNS = "turns"


class FeedEntry(NamedTuple):
    cursor: str
    content: bytes


Unlisten = Callable[[], None]


class Store(Protocol):
    async def open(self, converter: Converter) -> list[str]:
        """Connects, checks the store and migrates it, which can take long. Returns warnings about how it is set up.

        Until the store is up to date, all else raises `Unavailable`. After a failure, or one of `ping`, call it again.
        """

    async def close(self) -> None: ...

    async def ping(self) -> None:
        """Fails while the store cannot take moves, unless it is only full."""

    def is_slow(self) -> bool:
        """Whether the request in flight, or one that has just ended, has taken over a second."""

    async def load(self, game_id: str, request_key: bytes | None = None) -> Loaded: ...

    async def load_with_log(self, game_id: str, after: int, through: int) -> tuple[Loaded, list[bytes]]:
        """`load` and then `read_log`, in one round trip. `after` must be less than `through`."""

    async def create(
        self, game_id: str, snapshot: bytes, entry: bytes, due_at: int, tags: Collection[bytes] = ()
    ) -> bytes | None:
        """Stores version 1 and returns its stamp, or None if the id is taken. Its tags find it until it is retired."""

    async def commit(self, game_id: str, stamp: bytes, commit: Commit) -> bytes | None:
        """Writes all of it and returns the new stamp, or writes nothing and returns None if `stamp` is out of date."""

    async def confirm(self, game_id: str) -> None:
        """Returns once what has been read of a game is as durable as an acknowledged commit."""

    async def confirm_end(self, game_id: str) -> None:
        """`confirm` for a game that is over. A retired game needs none, and so can be read while changes fail."""

    async def read_log(self, game_id: str, after: int, through: int) -> list[bytes]:
        """The entries of the versions `after` + 1 to `through`, as far as they exist."""

    async def claim_due(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        """Games whose due time has passed. They are due again after the lease. There may be more than are returned.

        What another process has just made due can take half a second to show.
        """

    async def renew_claims(self, game_ids: Collection[str], lease: int) -> None:
        """Keeps other processes off these games: each is due no sooner than `lease` from now."""

    async def postpone(self, game_id: str, stamp: bytes, due_at: int) -> None:
        """Sets the due time of a game that has neither changed nor been retired."""

    async def retire(self, game_id: str, stamp: bytes, result: bytes | None, keep_for: int) -> bool:
        """Adds the result to its feed unless the game is retired already, then lets it expire; 0 deletes it.

        Returns False if `stamp` is out of date. The result may then be in the feed, and will be added again.
        """

    async def list_unretired(self, after_id: str, limit: int) -> list[str]:
        """Ids in an order of the store's own, which never changes. An empty `after_id` starts at the first."""

    async def list_tagged(self, tag: bytes, after_id: str, limit: int) -> list[str]:
        """Those of them with a tag, and maybe a few without."""

    async def add_to_feed(self, feed: Feed, content: bytes, key: str = "") -> None:
        """A turn can have a key, which is not added again for a minute at least. Works on a full store."""

    async def read_feed(self, feed: Feed, cursor: str, limit: int) -> list[FeedEntry]:
        """The entries after a cursor. An empty one starts at the oldest that is kept."""

    def deliveries(self, feed: Feed) -> Deliveries: ...

    async def remove_expired(self, keep_for: int) -> None:
        """Removes a batch of the games that have expired, and of the feeds' entries that are older than this."""

    async def heartbeat(self, longest_gap: int) -> None:
        """Notes that a commit could be stored now, and fails like one. A longer gap since the last is an outage."""

    async def last_outage_end(self, game_id: str, longest_gap: int, needs_turns: bool = False) -> int:
        """Sends a heartbeat to where the game is kept, and the turns if needed. The first of all ends an outage too."""

    async def set_presence(self, game_id: str, note: bytes, lease: int) -> bool:
        """Replaces this process's note on a game, or removes it if empty. If that is news, wakes other processes."""

    async def read_presence(self, game_id: str) -> list[bytes]:
        """Every process's note whose lease has not ended."""

    def listen(self, game_id_or_feed: str | Feed, wake: Callable[[], None]) -> Unlisten:
        """Calls `wake` when another process may have changed a game, or any has added to a feed. Calls can be lost."""
