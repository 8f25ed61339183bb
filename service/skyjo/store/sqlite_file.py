"""An SQLite file, used from one thread of its own so that the event loop never waits for the disk."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from skyjo.store.base import TIMEOUT_SECONDS, Damaged, Full, Misconfigured, Unavailable

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"SKYJ")


class SqliteFile:
    def __init__(self, path: Path, migrations: Sequence[Sequence[str]], additions: Sequence[str] = ()) -> None:
        self._path = path
        self._migrations = migrations
        self._additions = additions
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._db: sqlite3.Connection | None = None

    async def open(self) -> None:
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._open)
        except (OSError, sqlite3.Error) as error:
            raise Misconfigured(f"Cannot use {str(self._path)!r} as an SQLite file: {error}.") from error

    def _open(self) -> None:
        if not self._path.exists():
            self._path.touch(0o600)  # it will hold every hidden card
        db = self._db = sqlite3.connect(self._path, timeout=TIMEOUT_SECONDS / 2, isolation_level=None)
        is_empty = db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
        if not is_empty and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        is_current = self._schema_version(db) == len(self._migrations)
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if not is_current:
            self._migrate(db)
        for statement in self._additions:
            db.execute(statement)
        db.execute("PRAGMA foreign_keys = ON")  # only now, or a migration that rebuilds `games` would delete the logs

    def _schema_version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            raise sqlite3.DatabaseError("a newer release wrote it")
        return version

    def _migrate(self, db: sqlite3.Connection) -> None:
        """In one transaction, so a failure leaves the file as the older release had it."""
        with db:
            db.execute("BEGIN IMMEDIATE")
            for migration in self._migrations[self._schema_version(db) :]:  # read again, now under the lock
                for statement in migration:
                    db.execute(statement)
            if db.execute("PRAGMA foreign_key_check").fetchone():
                raise sqlite3.DatabaseError("its upgrade would leave log entries without their game")
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(self._migrations)}")

    async def close(self) -> None:
        if self._db is not None:
            db, self._db = self._db, None
            await asyncio.get_running_loop().run_in_executor(self._thread, db.close)
        self._thread.shutdown()

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._transaction("BEGIN", work)

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._transaction("BEGIN IMMEDIATE", work)

    async def _transaction(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        db = self._db
        if db is None:
            raise Unavailable("The SQLite file is closed.")

        def run() -> T:
            with db:
                db.execute(begin)
                return work(db)

        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await asyncio.get_running_loop().run_in_executor(self._thread, run)
        except TimeoutError as error:
            raise Unavailable("SQLite did not answer in time.") from error
        except sqlite3.IntegrityError as error:
            raise Damaged(str(error)) from error
        except sqlite3.DatabaseError as error:
            is_full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            raise (Full if is_full else Unavailable)(f"SQLite: {error}") from error
