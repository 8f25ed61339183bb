"""The unretired games by tag."""

from collections.abc import Collection
from sqlite3 import Connection


def set_tags(db: Connection, game_id: str, tags: Collection[bytes]) -> None:
    db.execute("DELETE FROM tags WHERE game_id = ?", (game_id,))
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(game_id, tag) for tag in tags])


def list_tagged(db: Connection, tag: bytes, after_id: str, limit: int) -> list[str]:
    query = "SELECT game_id FROM tags WHERE tag = ? AND game_id > ? ORDER BY game_id LIMIT ?"
    return [game_id for (game_id,) in db.execute(query, (tag, after_id, limit))]
