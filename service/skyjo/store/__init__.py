"""Opaque bytes in Redis or SQLite, behind one interface."""

from skyjo.store.base import (
    BadCursor,
    Commit,
    CursorExpired,
    Damaged,
    Full,
    Loaded,
    Misconfigured,
    Result,
    Store,
    StoreError,
    Unavailable,
    Unsupported,
)

__all__ = [
    "BadCursor",
    "Commit",
    "CursorExpired",
    "Damaged",
    "Full",
    "Loaded",
    "Misconfigured",
    "Result",
    "Store",
    "StoreError",
    "Unavailable",
    "Unsupported",
    "store_at",
]


def store_at(url: str, namespace: str = "skyjo", *, wait_for_replica: bool = False) -> Store:
    """The store that a URL names, not yet opened. Raises `Misconfigured`."""
    if url.startswith("sqlite:"):
        from skyjo.store.sqlite import SqliteStore

        if wait_for_replica:
            raise Misconfigured("SQLite has no replica to wait for: use Redis, or set SKYJO_DURABILITY=store.")
        return SqliteStore(url)

    from skyjo.store.redis.store import RedisStore

    return RedisStore(url, namespace, wait_for_replica)
