"""A table of entries in one order for all readers.

A cursor is an entry's number and nine digits that check it, since a number comes again after a restore. Release 1.0
gave the number alone, which is good for an entry that 1.0 wrote: one without a stamp.
"""

from sqlite3 import Connection
from zlib import crc32

from skyjo.store.base import CursorExpired, Result, new_stamp

_CHECK_DIGITS = 9
_TRIM_BATCH = 2000


class Feed:
    def __init__(self, table: str) -> None:
        self._table = table
        self._select = f"SELECT number, time, CAST(stamp AS BLOB), CAST(content AS BLOB) FROM {table}"

    def add(self, db: Connection, now: int, content: bytes) -> None:
        db.execute(f"INSERT INTO {self._table} (time, stamp, content) VALUES (?, ?, ?)", (now, new_stamp(), content))

    def read(self, db: Connection, cursor: str, limit: int) -> list[Result]:
        is_checked = len(cursor) > _CHECK_DIGITS
        after = min(int(cursor[:-_CHECK_DIGITS] if is_checked else cursor or 0), 2**63 - 1)
        if cursor:
            named = self._named_by(db, after)
            if named is None or (named[0] != cursor if is_checked else named[1]):
                raise CursorExpired
        rows = db.execute(f"{self._select} WHERE number > ? ORDER BY number LIMIT ?", (after, limit))
        return [Result(_cursor(*row), row[-1]) for row in rows]

    def _named_by(self, db: Connection, number: int) -> tuple[str, bool] | None:
        """The cursor of an entry that is kept or is the newest one removed, and whether it has a stamp."""
        if row := db.execute(f"{self._select} WHERE number = ?", (number,)).fetchone():
            return _cursor(*row), row[2] is not None
        # Numbers have no gaps.
        (oldest,) = db.execute(f"SELECT min(number) FROM {self._table}").fetchone()
        (newest,) = db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = ?", (self._table,)).fetchone()
        if number != (oldest - 1 if oldest else newest):
            return None
        removed = db.execute("SELECT cursor, is_stamped FROM newest_removed WHERE feed = ?", (self._table,)).fetchone()
        # If 1.0 removed it, there is no record.
        return removed if removed and int(removed[0][:-_CHECK_DIGITS]) == number else ("", False)

    def trim(self, db: Connection, through: int) -> None:
        """Removes a batch of the oldest entries, as far as they are no newer than this time."""
        old = f"SELECT number FROM {self._table} WHERE time <= ?1 ORDER BY time LIMIT ?2"
        last = f"min((SELECT max(number) FROM ({old})), (SELECT min(number) FROM {self._table}) + ?2)"
        if row := db.execute(f"{self._select} WHERE number = {last}", (through, _TRIM_BATCH)).fetchone():
            db.execute(f"DELETE FROM {self._table} WHERE number <= ?", (row[0],))
            db.execute("REPLACE INTO newest_removed VALUES (?, ?, ?)", (self._table, _cursor(*row), row[2] is not None))


def _cursor(number: int, time: int, stamp: bytes | None, content: bytes) -> str:
    check = crc32(stamp or f"{time}".encode() + content) % 10**_CHECK_DIGITS
    return f"{number}{check:0{_CHECK_DIGITS}}"
