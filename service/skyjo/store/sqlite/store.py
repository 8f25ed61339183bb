"""The store that needs nothing installed. It is for one process: it wakes no other."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from skyjo.store.base import (
    Commit,
    Damaged,
    Feed,
    FeedEntry,
    Full,
    Loaded,
    Misconfigured,
    Unlisten,
    check_cursor,
    local_time,
    new_stamp,
)
from skyjo.store.migration import Converter
from skyjo.store.sqlite.deliveries import SqliteDeliveries
from skyjo.store.sqlite.feed import FeedTable
from skyjo.store.sqlite.file import SqliteFile
from skyjo.store.sqlite.migration import Migration
from skyjo.store.sqlite.schema import MIGRATIONS
from skyjo.store.sqlite.tags import list_tagged, set_tags

_THE_GAME = "id = ? AND (expires_at IS NULL OR expires_at > ?)"
# While nothing is due this soon, an outage that ends now restarts no clock. So the heartbeat is not written, which
# spares an idle server's disk.
_DUE_SOON = 15_000
# Games are removed a few log entries at a time, so that calls get the thread in between.
_ROWS_AT_ONCE = 2000
_ROWS_PER_GAME = 10  # what the removal of a game's own row counts as
_BATCHES_PER_CLEANUP = 10
_FEEDS = {feed: FeedTable(feed) for feed in Feed}


def path_in(url: str) -> Path | None:
    """None for a database in memory."""
    if url == "memory://":
        return None
    path = url.removeprefix("sqlite:///")
    if path in (url, "", ":memory:"):
        raise Misconfigured(
            "Name a file, as sqlite:///relative.db or sqlite:////absolute/path.db. To keep nothing, use memory://."
        )
    return Path(path)


class SqliteStore:
    def __init__(self, url: str) -> None:
        self._file = SqliteFile(path_in(url), MIGRATIONS)
        self._listeners: dict[Feed, list[Callable[[], None]]] = {feed: [] for feed in Feed}
        self._unwritten_heartbeat = 0
        self._presence: dict[str, bytes] = {}  # it ends with the process, as the watches do

    async def open(self, converter: Converter) -> list[str]:
        await self._file.open()
        await Migration(self._file).run(converter)
        self._file.is_migrated = True
        return []

    async def close(self) -> None:
        await self._file.close()

    async def ping(self) -> None:
        await self._file.read(lambda db: db.execute("SELECT 1 FROM games LIMIT 1").fetchall())

    def is_slow(self) -> bool:
        return self._file.round_trips.are_slow()

    async def load(self, game_id: str, request_key: bytes | None = None) -> Loaded:
        def work(db: Connection) -> Loaded:
            now = local_time()
            game = db.execute(
                "SELECT stamp, CAST(snapshot AS BLOB), (SELECT version FROM log WHERE game_id = id AND request_key = ?)"
                f" FROM games WHERE {_THE_GAME}",
                (request_key, game_id, now),
            ).fetchone()
            return Loaded(now, *game) if game else Loaded(now, b"", None, None)

        return await self._file.read(work)

    async def load_with_log(self, game_id: str, after: int, through: int) -> tuple[Loaded, list[bytes]]:
        return await self.load(game_id), await self.read_log(game_id, after, through)

    async def create(
        self, game_id: str, snapshot: bytes, entry: bytes, due_at: int, tags: Collection[bytes] = ()
    ) -> bytes | None:
        def work(db: Connection) -> bytes | None:
            stamp = new_stamp()
            db.execute("DELETE FROM games WHERE id = ? AND expires_at <= ?", (game_id, local_time()))
            row = (game_id, stamp, snapshot, due_at)
            if not db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, NULL)", row).rowcount:
                return None
            db.execute("INSERT INTO log VALUES (?, 1, ?, NULL)", (game_id, entry))
            set_tags(db, game_id, tags)
            return stamp

        return await self._file.write(work)

    async def commit(self, game_id: str, stamp: bytes, commit: Commit) -> bytes | None:
        def work(db: Connection) -> bytes | None:
            next_stamp = new_stamp()
            if not db.execute(
                "UPDATE games SET stamp = ?, snapshot = ?, due_at = CASE WHEN due_at IS NOT NULL THEN ? END"
                f" WHERE stamp = ? AND {_THE_GAME}",
                (next_stamp, commit.snapshot, commit.due_at, stamp, game_id, local_time()),
            ).rowcount:
                return None
            if commit.entry is not None:
                (logged,) = db.execute("SELECT max(version) FROM log WHERE game_id = ?", (game_id,)).fetchone()
                if logged != commit.version - 1:
                    raise Damaged("The log does not end where the snapshot does.")
                row = (game_id, commit.version, commit.entry, commit.request_key)
                db.execute("INSERT INTO log VALUES (?, ?, ?, ?)", row)
            return next_stamp

        return await self._file.write(work, even_if_full=commit.even_if_full)

    async def confirm(self, game_id: str) -> None:
        """Whatever can be read is on the disk already."""

    async def confirm_end(self, game_id: str) -> None:
        """The same holds for an end."""

    async def read_log(self, game_id: str, after: int, through: int) -> list[bytes]:
        query = (
            "SELECT CAST(entry AS BLOB) FROM log WHERE game_id = ? AND version > ? AND version <= ? ORDER BY version"
        )
        return await self._file.read(lambda db: [entry for (entry,) in db.execute(query, (game_id, after, through))])

    async def claim_due(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        def work(db: Connection) -> list[str]:
            now = local_time()
            query = "SELECT id FROM games WHERE due_at <= ? ORDER BY due_at LIMIT ?"
            due = [game_id for (game_id,) in db.execute(query, (now - overdue_by, limit))]
            db.executemany("UPDATE games SET due_at = ? WHERE id = ?", [(now + lease, game_id) for game_id in due])
            return due

        return await self._file.write(work, even_if_full=True)

    async def renew_claims(self, game_ids: Collection[str], lease: int) -> None:
        """There is no other process to keep off."""

    async def postpone(self, game_id: str, stamp: bytes, due_at: int) -> None:
        query = "UPDATE games SET due_at = ? WHERE id = ? AND stamp = ? AND due_at IS NOT NULL"
        await self._file.write(lambda db: db.execute(query, (due_at, game_id, stamp)).rowcount, even_if_full=True)

    async def retire(self, game_id: str, stamp: bytes, result: bytes | None, keep_for: int) -> bool:
        def work(db: Connection) -> bool:
            now = local_time()
            game = db.execute(f"SELECT stamp, due_at FROM games WHERE {_THE_GAME}", (game_id, now)).fetchone()
            current_stamp, due_at = game or (b"", None)
            if current_stamp != stamp:
                return False
            if due_at is not None:
                if result is not None:
                    _FEEDS[Feed.RESULTS].add(db, now, result)
                set_tags(db, game_id, [])
                db.execute("UPDATE games SET due_at = NULL, expires_at = ? WHERE id = ?", (now + keep_for, game_id))
            if keep_for == 0:  # gone from here on, even if the clock is set back
                db.execute("UPDATE games SET expires_at = 0 WHERE id = ?", (game_id,))
            return True

        is_retired = await self._file.write(work, even_if_full=True)
        self._wake(Feed.RESULTS)
        while keep_for == 0 and await self._remove_games("id = ? AND expires_at = 0", game_id):
            pass
        return is_retired

    async def _remove_games(self, condition: str, value: str | int, rows: int = _ROWS_AT_ONCE) -> bool:
        """Removes one batch. Returns whether there may be more."""

        def work(db: Connection) -> bool:
            left = rows
            for (game_id,) in db.execute(f"SELECT id FROM games WHERE {condition} LIMIT ?", (value, rows)).fetchall():
                last = "SELECT max(version) FROM log WHERE game_id = ?1"
                left -= db.execute(
                    f"DELETE FROM log WHERE game_id = ?1 AND version > ({last}) - ?2", (game_id, left)
                ).rowcount
                if left > 0:
                    db.execute("DELETE FROM games WHERE id = ?", (game_id,))
                    left -= _ROWS_PER_GAME
                if left <= 0:
                    return True
            return False

        try:
            return await self._file.write(work, even_if_full=True)
        except Full:  # a smaller batch needs less room in the log
            if rows == 1:
                raise
            return await self._remove_games(condition, value, max(1, rows // 8))

    async def list_unretired(self, after_id: str, limit: int) -> list[str]:
        query = "SELECT id FROM games WHERE id > ? AND expires_at IS NULL ORDER BY id LIMIT ?"
        return await self._file.read(lambda db: [game_id for (game_id,) in db.execute(query, (after_id, limit))])

    async def list_tagged(self, tag: bytes, after_id: str, limit: int) -> list[str]:
        return await self._file.read(lambda db: list_tagged(db, tag, after_id, limit))

    async def add_to_feed(self, feed: Feed, content: bytes, key: str = "") -> None:
        await self._file.write(lambda db: _FEEDS[feed].add(db, local_time(), content, key), even_if_full=True)
        self._wake(feed)

    async def read_feed(self, feed: Feed, cursor: str, limit: int) -> list[FeedEntry]:
        check_cursor(cursor, of_redis=False)
        return await self._file.read(lambda db: _FEEDS[feed].read(db, cursor, limit))

    def deliveries(self, feed: Feed) -> SqliteDeliveries:
        return SqliteDeliveries(self._file, feed)

    async def remove_expired(self, keep_for: int) -> None:
        def trim(db: Connection) -> None:
            for table in _FEEDS.values():
                table.trim(db, local_time() - keep_for)

        for _ in range(_BATCHES_PER_CLEANUP):
            if not await self._remove_games("expires_at <= ?", local_time()):
                break
        await self._file.write(trim, even_if_full=True)

    async def heartbeat(self, longest_gap: int) -> None:
        def work(db: Connection) -> None:
            now = local_time()
            if db.execute("SELECT 1 FROM games WHERE due_at <= ?", (now + _DUE_SOON,)).fetchone():
                self._write_heartbeat(db, longest_gap)
            else:
                self._unwritten_heartbeat = now

        await self._file.write(work)

    async def last_outage_end(self, game_id: str, longest_gap: int, needs_turns: bool = False) -> int:
        return await self._file.write(lambda db: self._write_heartbeat(db, longest_gap))

    def _write_heartbeat(self, db: Connection, longest_gap: int) -> int:
        now = local_time()
        last, outage_end = db.execute("SELECT time, outage_end FROM heartbeat").fetchone() or (0, 0)
        end: int = now if now - max(last, self._unwritten_heartbeat) > longest_gap else min(outage_end, now)
        db.execute("INSERT OR REPLACE INTO heartbeat VALUES (1, ?, ?)", (now, end))
        return end

    async def set_presence(self, game_id: str, note: bytes, lease: int) -> bool:
        before = self._presence.pop(game_id, b"")
        if note:
            self._presence[game_id] = note
        return note != before

    async def read_presence(self, game_id: str) -> list[bytes]:
        return [self._presence[game_id]] if game_id in self._presence else []

    def listen(self, game_id_or_feed: str | Feed, wake: Callable[[], None]) -> Unlisten:
        if isinstance(game_id_or_feed, str):
            return lambda: None
        self._listeners[game_id_or_feed].append(wake)
        return partial(self._listeners[game_id_or_feed].remove, wake)

    def _wake(self, feed: Feed) -> None:
        for wake in self._listeners[feed]:
            wake()
