"""Whole games and feeds, read from one store and written to another."""

from skyjo.store.errors import Misconfigured
from skyjo.store.sqlite.store import path_in
from skyjo.tools.copy.transfer.base import Role, StoredFeedEntry, StoredGame, Transfer
from skyjo.tools.copy.transfer.redis import RedisTransfer
from skyjo.tools.copy.transfer.sqlite import SqliteTransfer

__all__ = ["Role", "StoredFeedEntry", "StoredGame", "Transfer", "transfer_at"]


def transfer_at(url: str, namespace: str, role: Role) -> Transfer:
    """The end of a copy that a URL names, not yet opened. Raises `Misconfigured`."""
    with role.named_in_errors():
        if url.startswith("memory:"):
            raise Misconfigured("memory:// keeps nothing outside its server's process. Name an SQLite file or a Redis.")
        if url.startswith("sqlite:") and (path := path_in(url)):
            return SqliteTransfer(path, role)
        return RedisTransfer(url, namespace, role)
