"""All that the matchmaker remembers, in SQLite. Each method is one transaction, so a crash leaves nothing half done."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ratings import ratings_after
from skyjo_client.v1 import Phase, WatchResultsResponse

SCHEMA = """
CREATE TABLE IF NOT EXISTS tickets (id TEXT PRIMARY KEY, player TEXT NOT NULL, queued_at REAL NOT NULL, match TEXT);
CREATE UNIQUE INDEX IF NOT EXISTS queue ON tickets (player) WHERE match IS NULL;
CREATE INDEX IF NOT EXISTS seats ON tickets (match);
CREATE INDEX IF NOT EXISTS history ON tickets (player);
CREATE TABLE IF NOT EXISTS matches (id TEXT PRIMARY KEY, bots INTEGER NOT NULL, is_dealt INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS undealt ON matches (id) WHERE NOT is_dealt;
CREATE TABLE IF NOT EXISTS ratings (player TEXT PRIMARY KEY, rating REAL NOT NULL, games INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS counted (uid TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS feed (one INTEGER PRIMARY KEY, cursor TEXT NOT NULL);
"""
TICKETS = "SELECT t.id, player, m.id FROM tickets t LEFT JOIN matches m ON m.id = match AND is_dealt"
LAST_TICKET = f"{TICKETS} WHERE player = ? ORDER BY t.rowid DESC LIMIT 1"


class Match(NamedTuple):
    id: str
    players: list[str]
    bots: int


class Ticket(NamedTuple):
    id: str  # a secret
    player: str
    game_id: str | None  # None until the game is dealt


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._transaction() as db:
            db.executescript(SCHEMA)

    def enqueue(self, player: str, previous: Ticket | None) -> Ticket | None:
        """Returns a new ticket, or None if another request has queued the player since their `previous` one."""
        ticket = Ticket(secrets.token_hex(16), player, None)
        with self._transaction() as db:
            if db.execute(LAST_TICKET, (player,)).fetchone() != previous:
                return None
            db.execute("INSERT INTO tickets VALUES (?, ?, ?, NULL)", (ticket.id, player, time.time()))
        return ticket

    def ticket(self, ticket_id: str) -> Ticket | None:
        with self._transaction() as db:
            row = db.execute(f"{TICKETS} WHERE t.id = ?", (ticket_id,)).fetchone()
        return Ticket(*row) if row else None

    def last_ticket(self, player: str) -> Ticket | None:
        with self._transaction() as db:
            row = db.execute(LAST_TICKET, (player,)).fetchone()
        return Ticket(*row) if row else None

    def form_matches(self, seats: int, patience: float) -> None:
        """Seats the queue in order. A table is not left waiting for more than `patience` seconds."""
        with self._transaction() as db:
            queue = db.execute("SELECT id, queued_at FROM tickets WHERE match IS NULL ORDER BY rowid").fetchall()
            for start in range(0, len(queue), seats):
                table = queue[start : start + seats]
                if len(table) == seats or time.time() - table[0][1] >= patience:
                    match = f"match-{secrets.token_hex(8)}"
                    db.execute("INSERT INTO matches (id, bots) VALUES (?, ?)", (match, seats - len(table)))
                    db.executemany("UPDATE tickets SET match = ? WHERE id = ?", [(match, row[0]) for row in table])

    def undealt_matches(self) -> list[Match]:
        seated = "SELECT player FROM tickets WHERE match = ? ORDER BY rowid"
        with self._transaction() as db:
            return [
                Match(match, [player for (player,) in db.execute(seated, (match,))], bots)
                for match, bots in db.execute("SELECT id, bots FROM matches WHERE NOT is_dealt").fetchall()
            ]

    def mark_dealt(self, match: str) -> None:
        with self._transaction() as db:
            db.execute("UPDATE matches SET is_dealt = 1 WHERE id = ?", (match,))

    def cursor(self) -> str:
        with self._transaction() as db:
            row = db.execute("SELECT cursor FROM feed").fetchone()
        return row[0] if row else ""

    def forget_cursor(self) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM feed")

    def record_result(self, result: WatchResultsResponse) -> None:
        """The cursor, the game's uid and the ratings are stored together, so that a game is counted once."""
        game = result.game
        with self._transaction() as db:
            db.execute("REPLACE INTO feed VALUES (1, ?)", (result.cursor,))
            is_ours = db.execute("SELECT 1 FROM matches WHERE id = ?", (game.game_id,)).fetchone()
            if not is_ours or game.phase != Phase.PHASE_FINISHED:
                return  # a forfeit is a finished game, and a no-show an aborted one
            if not db.execute("INSERT OR IGNORE INTO counted VALUES (?)", (game.uid,)).rowcount:
                return  # the feed delivers a result at least once
            rated = "SELECT player, rating FROM ratings JOIN tickets USING (player) WHERE match = ?"
            before = dict(db.execute(rated, (game.game_id,)).fetchall())
            db.executemany(
                "INSERT INTO ratings VALUES (?, ?, 1)"
                " ON CONFLICT (player) DO UPDATE SET rating = excluded.rating, games = games + 1",
                ratings_after(game.outcome.standings, before).items(),
            )

    def ratings(self) -> list[dict[str, object]]:
        with self._transaction() as db:
            rows = db.execute("SELECT player, rating, games FROM ratings ORDER BY rating DESC, player").fetchall()
        return [{"player": player, "rating": round(rating, 1), "games": games} for player, rating, games in rows]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db
