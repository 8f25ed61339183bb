"""Opaque bytes in Redis or SQLite, behind one interface."""

from skyjo.store.base import (
    TAG_SIZE,
    BadCursor,
    Commit,
    CursorExpired,
    Damaged,
    Feed,
    FeedEntry,
    Full,
    Loaded,
    Misconfigured,
    Store,
    StoreError,
    Unavailable,
    Unsupported,
)
from skyjo.store.deliveries import Attempt, Deliveries, Delivery

__all__ = [
    "TAG_SIZE",
    "Attempt",
    "BadCursor",
    "Commit",
    "CursorExpired",
    "Damaged",
    "Deliveries",
    "Delivery",
    "Feed",
    "FeedEntry",
    "Full",
    "Loaded",
    "Misconfigured",
    "Store",
    "StoreError",
    "Unavailable",
    "Unsupported",
    "store_at",
]


def store_at(url: str, namespace: str = "skyjo", *, wait_for_replica: bool = False) -> Store:
    """The store that a URL names, not yet opened. Raises `Misconfigured`."""
    if url.startswith(("sqlite:", "memory:")):
        from skyjo.store.sqlite import SqliteStore

        if wait_for_replica:
            raise Misconfigured("This store has no replica to wait for: use Redis, or set SKYJO_DURABILITY=store.")
        return SqliteStore(url)

    from skyjo.store.redis.store import RedisStore

    return RedisStore(url, namespace, wait_for_replica)
