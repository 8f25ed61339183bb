"""The unretired games by tag. Every game that the index covers also has the empty tag."""

from collections.abc import Collection
from sqlite3 import Connection


def add_tags(db: Connection, game_id: str, tags: Collection[bytes]) -> None:
    db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(game_id, tag) for tag in (b"", *tags)])


def remove_tags(db: Connection, game_id: str) -> None:
    db.execute("DELETE FROM tags WHERE game_id = ?", (game_id,))


def list_tagged(db: Connection, tag: bytes, after_id: str, limit: int) -> list[str]:
    # Release 1.0 leaves a game's tags until it deletes the game.
    query = """SELECT id FROM tags CROSS JOIN games ON id = game_id
        WHERE tag = ? AND game_id > ? AND expires_at IS NULL ORDER BY game_id LIMIT ?"""
    return [game_id for (game_id,) in db.execute(query, (tag, after_id, limit))]


def look_for_untagged(db: Connection, after_id: str, limit: int) -> list[tuple[str, bool]]:
    """A page of all unretired games, each with whether the index lacks it."""
    query = """SELECT id, NOT EXISTS (SELECT 1 FROM tags WHERE game_id = id) FROM games
        WHERE id > ? AND expires_at IS NULL ORDER BY id LIMIT ?"""
    return db.execute(query, (after_id, limit)).fetchall()
