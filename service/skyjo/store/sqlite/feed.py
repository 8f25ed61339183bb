"""A table of entries in one order for all readers.

A cursor is an entry's number and nine digits that check it, since a number comes again after a restore. An entry
that release 1.0 wrote has no stamp, and keeps the cursor that 1.0 gave: its number alone.
"""

from sqlite3 import Connection
from zlib import crc32

from skyjo.store.base import CursorExpired, Feed, FeedEntry, new_stamp

_CHECK_DIGITS = 9
_TRIM_BATCH = 2000


class FeedTable:
    def __init__(self, feed: Feed) -> None:
        self._table = table = feed.value
        self._select = f"SELECT number, CAST(stamp AS BLOB), CAST(content AS BLOB) FROM {table}"

    def add(self, db: Connection, now: int, content: bytes, key: str = "") -> None:
        row = now, new_stamp(), content
        if not key:  # the table of results has no such column
            db.execute(f"INSERT INTO {self._table} (time, stamp, content) VALUES (?, ?, ?)", row)
        elif not db.execute(f"{self._select} WHERE key = ?", (key,)).fetchone():  # OR IGNORE would use a number up
            db.execute(f"INSERT INTO {self._table} (time, stamp, content, key) VALUES (?, ?, ?, ?)", (*row, key))

    def read(self, db: Connection, cursor: str, limit: int) -> list[FeedEntry]:
        after = number_in(cursor)
        if cursor and cursor != self._known_cursor(db, after):
            raise CursorExpired
        rows = db.execute(f"{self._select} WHERE number > ? ORDER BY number LIMIT ?", (after, limit))
        return [FeedEntry(cursor_of(number, stamp), content) for number, stamp, content in rows]

    def _known_cursor(self, db: Connection, number: int) -> str | None:
        """None unless the entry is kept, or is the newest one removed."""
        if row := db.execute(f"{self._select} WHERE number = ?", (number,)).fetchone():
            return cursor_of(*row[:2])
        # Numbers have no gaps.
        (oldest,) = db.execute(f"SELECT min(number) FROM {self._table}").fetchone()
        (newest,) = db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = ?", (self._table,)).fetchone()
        if number != (oldest - 1 if oldest else newest):
            return None
        query = "SELECT CAST(stamp AS BLOB) FROM newest_removed WHERE feed = ? AND number = ?"
        (stamp,) = db.execute(query, (self._table, number)).fetchone() or (None,)  # 1.0 kept no record
        return cursor_of(number, stamp)

    def trim(self, db: Connection, through: int) -> None:
        """Removes a batch of the oldest entries, as far as they are no newer than this time."""
        old = f"SELECT number FROM {self._table} WHERE time <= ?1 ORDER BY time LIMIT ?2"
        last = f"min((SELECT max(number) FROM ({old})), (SELECT min(number) FROM {self._table}) + ?2)"
        if row := db.execute(f"{self._select} WHERE number = {last}", (through, _TRIM_BATCH)).fetchone():
            db.execute(f"DELETE FROM {self._table} WHERE number <= ?", (row[0],))
            db.execute("REPLACE INTO newest_removed VALUES (?, ?, ?)", (self._table, *row[:2]))


def cursor_of(number: int, stamp: bytes | None) -> str:
    return str(number) if stamp is None else f"{number}{crc32(stamp) % 10**_CHECK_DIGITS:0{_CHECK_DIGITS}}"


def number_in(cursor: str) -> int:
    return min(int(cursor[:-_CHECK_DIGITS] or cursor or 0), 2**63 - 1)
