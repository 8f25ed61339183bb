"""The games' due times, in SQLite."""

from collections.abc import Collection
from sqlite3 import Connection

from skyjo.store.interface import Schedule
from skyjo.store.sqlite.file import SqliteFile
from skyjo.timing import unix_time


class SqliteSchedule(Schedule):
    """The column `due_at` of the games, which is NULL once a game is retired."""

    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    async def claim_due(self, overdue_by: int, lease: int, limit: int) -> list[str]:
        def work(db: Connection) -> list[str]:
            now = unix_time()
            query = "SELECT id FROM games WHERE due_at <= ? ORDER BY due_at LIMIT ?"
            due = [game_id for (game_id,) in db.execute(query, (now - overdue_by, limit))]
            db.executemany("UPDATE games SET due_at = ? WHERE id = ?", [(now + lease, game_id) for game_id in due])
            return due

        return await self._file.write(work, even_if_full=True)

    async def renew_claims(self, game_ids: Collection[str], lease: int) -> None:
        """Does nothing, since there is no other process to keep off."""

    async def postpone(self, game_id: str, stamp: bytes, due_at: int) -> None:
        query = "UPDATE games SET due_at = ? WHERE id = ? AND stamp = ? AND due_at IS NOT NULL"
        await self._file.write(lambda db: db.execute(query, (due_at, game_id, stamp)).rowcount, even_if_full=True)
