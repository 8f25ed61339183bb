"""The heartbeats that outages are found by, in SQLite."""

from sqlite3 import Connection

from skyjo.store.interface import Heartbeats
from skyjo.store.sqlite.file import SqliteFile
from skyjo.timing import unix_time
from skyjo.units import SECOND

# While nothing is due this soon, an outage that ends now restarts no clock. So the heartbeat is not written, which
# spares an idle server's disk.
_DUE_SOON = 15 * SECOND


class SqliteHeartbeats(Heartbeats):
    """One row, with the time of the last heartbeat and the end of the last outage."""

    def __init__(self, file: SqliteFile) -> None:
        self._file = file
        self._unwritten_heartbeat = 0

    async def send(self, longest_gap: int) -> None:
        def work(db: Connection) -> None:
            now = unix_time()
            if db.execute("SELECT 1 FROM games WHERE due_at <= ?", (now + _DUE_SOON,)).fetchone():
                self._write_heartbeat(db, longest_gap)
            else:
                self._unwritten_heartbeat = now

        await self._file.write(work)

    async def last_outage_end(self, game_id: str, longest_gap: int, needs_turns: bool = False) -> int:
        return await self._file.write(lambda db: self._write_heartbeat(db, longest_gap))

    def _write_heartbeat(self, db: Connection, longest_gap: int) -> int:
        now = unix_time()
        last, outage_end = db.execute("SELECT time, outage_end FROM heartbeat").fetchone() or (0, 0)
        end: int = now if now - max(last, self._unwritten_heartbeat) > longest_gap else min(outage_end, now)
        db.execute("INSERT OR REPLACE INTO heartbeat VALUES (1, ?, ?)", (now, end))
        return end
