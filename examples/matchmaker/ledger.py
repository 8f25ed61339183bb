"""All that the matchmaker remembers, in SQLite. Each method is one transaction, so a crash leaves nothing half done."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ratings import ratings_after
from rules import STANDARD
from skyjo_client.v1 import Phase, WatchResultsResponse

SCHEMA = """
CREATE TABLE IF NOT EXISTS tickets (
    id TEXT PRIMARY KEY, player TEXT NOT NULL, queued_at REAL NOT NULL, match TEXT, queue TEXT NOT NULL
);
CREATE UNIQUE INDEX IF NOT EXISTS queue ON tickets (player) WHERE match IS NULL;
CREATE INDEX IF NOT EXISTS seats ON tickets (match);
CREATE INDEX IF NOT EXISTS history ON tickets (player);
CREATE TABLE IF NOT EXISTS matches (id TEXT PRIMARY KEY, bots INTEGER NOT NULL, is_dealt INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS undealt ON matches (id) WHERE NOT is_dealt;
CREATE TABLE IF NOT EXISTS ratings (
    queue TEXT, player TEXT, rating REAL NOT NULL, games INTEGER NOT NULL, PRIMARY KEY (queue, player)
);
CREATE TABLE IF NOT EXISTS dodges (match TEXT, player TEXT, until REAL NOT NULL, PRIMARY KEY (match, player));
CREATE INDEX IF NOT EXISTS dodgers ON dodges (player, until);
CREATE TABLE IF NOT EXISTS counted (uid TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS feed (one INTEGER PRIMARY KEY, cursor TEXT NOT NULL);
"""
ADD_QUEUES = f"""
ALTER TABLE tickets ADD queue TEXT NOT NULL DEFAULT '{STANDARD}';
ALTER TABLE ratings RENAME TO earlier_ratings;
{SCHEMA}
INSERT INTO ratings SELECT '{STANDARD}', * FROM earlier_ratings;
DROP TABLE earlier_ratings;
"""
DAY = 24 * 3600
TICKETS = "SELECT t.id, player, m.id FROM tickets t LEFT JOIN matches m ON m.id = match AND is_dealt"
LAST_TICKET = f"{TICKETS} WHERE player = ? ORDER BY t.rowid DESC LIMIT 1"


class Match(NamedTuple):
    id: str
    queue: str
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
            columns = [column[1] for column in db.execute("PRAGMA table_info(tickets)")]
            is_from_release_1_1 = columns and "queue" not in columns
            db.executescript(f"BEGIN IMMEDIATE; {ADD_QUEUES if is_from_release_1_1 else SCHEMA} COMMIT;")

    def enqueue(self, queue: str, player: str, previous: Ticket | None) -> Ticket | None:
        """Returns a new ticket, or None if another request has queued the player since their `previous` one."""
        ticket = Ticket(secrets.token_hex(16), player, None)
        with self._transaction() as db:
            if db.execute(LAST_TICKET, (player,)).fetchone() != previous:
                return None
            db.execute("INSERT INTO tickets VALUES (?, ?, ?, NULL, ?)", (ticket.id, player, time.time(), queue))
        return ticket

    def ticket(self, ticket_id: str) -> Ticket | None:
        with self._transaction() as db:
            row = db.execute(f"{TICKETS} WHERE t.id = ?", (ticket_id,)).fetchone()
        return Ticket(*row) if row else None

    def last_ticket(self, player: str) -> Ticket | None:
        with self._transaction() as db:
            row = db.execute(LAST_TICKET, (player,)).fetchone()
        return Ticket(*row) if row else None

    def form_matches(self, queue: str, seats: int, patience: float) -> None:
        """Seats a queue in order, which a dodger enters once their wait is over. A table waits `patience` seconds."""
        in_order = """
            SELECT id, max(queued_at, coalesce((SELECT max(until) FROM dodges WHERE player = t.player), 0)) AS since
            FROM tickets t WHERE match IS NULL AND queue = ? AND since <= ? ORDER BY since, rowid
        """
        with self._transaction() as db:
            waiting = db.execute(in_order, (queue, time.time())).fetchall()
            for start in range(0, len(waiting), seats):
                table = waiting[start : start + seats]
                if len(table) == seats or time.time() - table[0][1] >= patience:
                    match = f"match-{secrets.token_hex(8)}"
                    db.execute("INSERT INTO matches (id, bots) VALUES (?, ?)", (match, seats - len(table)))
                    db.executemany("UPDATE tickets SET match = ? WHERE id = ?", [(match, row[0]) for row in table])

    def match(self, match_id: str) -> Match | None:
        """Returns None for another host's game."""
        seated = "SELECT queue, player, bots FROM tickets t JOIN matches m ON m.id = match WHERE match = ?"
        with self._transaction() as db:
            rows = db.execute(f"{seated} ORDER BY t.rowid", (match_id,)).fetchall()
        return Match(match_id, rows[0][0], [row[1] for row in rows], rows[0][2]) if rows else None

    def undealt_matches(self) -> list[Match]:
        with self._transaction() as db:
            rows = db.execute("SELECT id FROM matches WHERE NOT is_dealt").fetchall()
        return [match for (match_id,) in rows if (match := self.match(match_id))]

    def mark_dealt(self, match: str) -> None:
        with self._transaction() as db:
            db.execute("UPDATE matches SET is_dealt = 1 WHERE id = ?", (match,))

    def record_dodges(self, match: str, players: set[str], at: float, wait: float) -> None:
        """Makes each player wait, twice as long for each other wait of theirs in the day before. A repeat is free."""
        recent = "SELECT count(*) FROM dodges WHERE player = ? AND until > ?"
        with self._transaction() as db:
            for player in players:
                (count,) = db.execute(recent, (player, at - DAY)).fetchone()
                until = at + min(wait * 2 ** min(count, 20), DAY)
                db.execute("INSERT OR IGNORE INTO dodges VALUES (?, ?, ?)", (match, player, until))

    def wait_left(self, player: str) -> float:
        """Returns the seconds until a dodger may be seated again, and 0 for anybody else."""
        with self._transaction() as db:
            (until,) = db.execute("SELECT max(until) FROM dodges WHERE player = ?", (player,)).fetchone()
        return max(0.0, float(until or 0) - time.time())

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
        match = self.match(game.game_id)
        with self._transaction() as db:
            db.execute("REPLACE INTO feed VALUES (1, ?)", (result.cursor,))
            is_dodged = db.execute("SELECT 1 FROM dodges WHERE match = ?", (game.game_id,)).fetchone()
            if not match or is_dodged or game.custom_deal or game.phase != Phase.PHASE_FINISHED:
                return
            if not db.execute("INSERT OR IGNORE INTO counted VALUES (?)", (game.uid,)).rowcount:
                return  # the feed delivers a result at least once
            rated = "SELECT player, rating FROM ratings JOIN tickets USING (queue, player) WHERE match = ?"
            before = dict(db.execute(rated, (game.game_id,)).fetchall())
            db.executemany(
                "INSERT INTO ratings VALUES (?, ?, ?, 1)"
                " ON CONFLICT (queue, player) DO UPDATE SET rating = excluded.rating, games = games + 1",
                [(match.queue, *row) for row in ratings_after(game.outcome.standings, before).items()],
            )

    def ratings(self, queue: str) -> list[dict[str, object]]:
        best_first = "SELECT player, rating, games FROM ratings WHERE queue = ? ORDER BY rating DESC, player"
        with self._transaction() as db:
            rows = db.execute(best_first, (queue,)).fetchall()
        return [{"player": player, "rating": round(rating, 1), "games": games} for player, rating, games in rows]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db
