"""The heartbeats that outages are found by, in SQLite."""

from collections.abc import Collection, Sequence
from sqlite3 import Connection

from skyjo.store.heartbeats import GRACE, HANDOVER, KEPT_FOR, LONGEST_GAP, Heartbeat, Heartbeats, Outage, Vitals
from skyjo.store.sqlite.file import SqliteFile
from skyjo.timing import unix_time
from skyjo.units import HOUR, MINUTE

# While nothing is due soon, few heartbeats are written, which spares an idle server's disk. After a crash, clocks that
# had over an hour left then get up to a minute more.
_DUE_SOON = 1 * HOUR
_IDLE_INTERVAL = 1 * MINUTE


class SqliteHeartbeats(Heartbeats):
    """A file is one part and one shard, and has one replica."""

    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    def shards(self) -> Sequence[int]:
        return [0]

    def parts_of(self, game_id: str, needs_turns: bool) -> Collection[int]:
        return [0]

    async def send(self, shard: int, heartbeat: Heartbeat) -> Vitals:
        return await self._file.write(lambda db: record_heartbeat(db, heartbeat))


def record_heartbeat(db: Connection, heartbeat: Heartbeat) -> Vitals:
    """Records a heartbeat, and the outages that it brings or shows."""
    now, outages = unix_time(), [*heartbeat.outages]
    row = db.execute("SELECT time, is_serving FROM heartbeat").fetchone()
    last, was_serving = row or (now, False)
    if heartbeat.previous:
        if heartbeat.follows_failure or now - heartbeat.previous > LONGEST_GAP:
            outages.append(Outage(heartbeat.previous, now + GRACE))
    elif row:
        outages.append(Outage(last, max(now, last + HANDOVER * was_serving) + GRACE))
    if outages:
        db.execute("DELETE FROM outages WHERE finish < ?", (now - KEPT_FOR,))
        db.executemany(
            "INSERT INTO outages VALUES (?, ?) ON CONFLICT (start) DO UPDATE SET finish = max(finish, ?2)", outages
        )
    is_idle = not db.execute("SELECT 1 FROM games WHERE due_at <= ?", (now + _DUE_SOON,)).fetchone()
    if outages or heartbeat.is_goodbye or not (is_idle and was_serving and 0 <= now - last < _IDLE_INTERVAL):
        db.execute("REPLACE INTO heartbeat VALUES (1, ?, ?)", (now, not heartbeat.is_goodbye))
    recent = db.execute("SELECT start, finish FROM outages WHERE finish >= ?", (heartbeat.previous,))
    return Vitals(now, now, [Outage(*row) for row in recent])
