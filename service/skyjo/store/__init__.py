"""Opaque bytes in Redis or SQLite, behind the one interface in `interface.py`."""

from skyjo.store.errors import Misconfigured
from skyjo.store.interface import Durability, Store


def store_at(url: str, namespace: str = "skyjo", durability: Durability = Durability.SAFE) -> Store:
    """The store that a URL names, not yet opened. Raises `Misconfigured`."""
    # Each kind is imported only when it is used, which shortens the start.
    if url.startswith(("sqlite:", "memory:")):
        from skyjo.store.sqlite.store import SqliteStore

        if durability is Durability.REPLICA:
            raise Misconfigured("This store has no replica to wait for: use Redis, or leave SKYJO_DURABILITY out.")
        return SqliteStore(url)

    from skyjo.store.redis.store import RedisStore

    return RedisStore(url, namespace, durability)
