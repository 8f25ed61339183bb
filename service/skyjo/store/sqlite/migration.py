"""Converts the games and results in a file of store version 1, once its tables are those of the present version.

Each batch is one transaction, and can be run again. The last one drops the table that marks the work as unfinished.
"""

from collections.abc import AsyncIterator
from sqlite3 import Connection
from typing import Any

from skyjo.store.migration import BATCH_SIZE, Converted, Converter, OldStore, Progress
from skyjo.store.sqlite.file import SqliteFile
from skyjo.store.sqlite.games import set_tags
from skyjo.store.sqlite.schema import UNCONVERTED


class SqliteMigration(OldStore):
    """Walks the file's games and results, and looks things up for their converter."""

    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    async def run(self, converter: Converter) -> None:
        """Converts whatever is left to convert, which is nothing in a file that is up to date."""
        if not await self._rows("SELECT 1 FROM sqlite_master WHERE name = ?", UNCONVERTED):
            return
        is_new = not await self._rows("SELECT 1 FROM games UNION ALL SELECT 1 FROM results LIMIT 1")
        progress = None if is_new else Progress()
        if progress:
            await self._convert(converter, progress)
        await self._rows(f"DROP TABLE {UNCONVERTED}")
        if progress:
            progress.end()

    async def snapshot(self, game_id: str) -> bytes:
        return await self._bytes("SELECT CAST(snapshot AS BLOB) FROM games WHERE id = ?", game_id)

    async def log_entry(self, game_id: str, version: int) -> bytes:
        query = "SELECT CAST(entry AS BLOB) FROM log WHERE game_id = ? AND version = ?"
        return await self._bytes(query, game_id, version)

    async def _convert(self, converter: Converter, progress: Progress) -> None:
        async for rows in self._pages("CAST(id AS BLOB), CAST(snapshot AS BLOB)", "games"):
            games = [(n, await converter.game(self, id.decode(errors="replace"), old)) for n, id, old in rows]
            await self._file.migrate(_rewrite_games, games)
            progress.add(games=len(rows))
        async for rows in self._pages("CAST(content AS BLOB)", "results"):
            results = [(number, await converter.result(self, content)) for number, content in rows]
            await self._file.migrate(_rewrite_results, results)
            progress.add(results=len(rows))

    async def _pages(self, columns: str, table: str) -> AsyncIterator[list[Any]]:
        """Reads a table in batches. Each row begins with its rowid."""
        after, query = 0, f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {BATCH_SIZE}"
        while rows := await self._rows(query, after):
            yield rows
            after = rows[-1][0]

    async def _bytes(self, query: str, *values: str | int) -> bytes:
        return b"".join(content for (content,) in await self._rows(query, *values))

    async def _rows(self, query: str, *values: str | int) -> list[Any]:
        return await self._file.migrate(lambda db, values: db.execute(query, values).fetchall(), values)


def _rewrite_games(db: Connection, games: list[tuple[int, Converted]]) -> None:
    for rowid, (snapshot, tags) in games:
        db.execute("UPDATE games SET snapshot = ?2 WHERE rowid = ?1 AND snapshot != ?2", (rowid, snapshot))
        (game_id,) = db.execute("SELECT CAST(id AS BLOB) FROM games WHERE rowid = ?", (rowid,)).fetchone()
        set_tags(db, game_id.decode(errors="replace"), tags)


def _rewrite_results(db: Connection, results: list[tuple[int, bytes]]) -> None:
    db.executemany("UPDATE results SET content = ?2 WHERE number = ?1 AND content != ?2", results)
