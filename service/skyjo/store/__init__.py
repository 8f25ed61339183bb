"""Opaque bytes in Redis or SQLite, behind one interface."""

from skyjo.store.base import (
    TAG_SIZE,
    BadCursor,
    Commit,
    CursorExpired,
    Damaged,
    Durability,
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
    "Durability",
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


def store_at(url: str, namespace: str = "skyjo", durability: Durability = Durability.SAFE) -> Store:
    """The store that a URL names, not yet opened. Raises `Misconfigured`."""
    if url.startswith(("sqlite:", "memory:")):
        from skyjo.store.sqlite.store import SqliteStore

        if durability is Durability.REPLICA:
            raise Misconfigured("This store has no replica to wait for: use Redis, or leave SKYJO_DURABILITY out.")
        return SqliteStore(url)

    from skyjo.store.redis.store import RedisStore

    return RedisStore(url, namespace, durability)
