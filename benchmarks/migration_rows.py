"""The `migration` row: how long a store of version 1 takes to open, and how long a step holds Redis."""

import asyncio
import json
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from threading import Event
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from benchmarks.rig import HERE, Rig, Row
from skyjo.store.interface import Feed
from skyjo.store.redis.keys import Keys
from skyjo.v1.game_service_pb2 import GameSummary
from tests.support.processes import RedisServer, Replica
from tests.support.waiting import wait_until

# Release 1.0 wrote these games. They are the most work, since every snapshot and result has to change.
_GOLDEN = HERE.parent / "tests" / "model" / "golden" / "format1" / "sqlite.sql"
_MIX = "running", "finished", "finished", "finished", "aborted"
# A migration reads a log only where a player left, and that is within these entries.
_LOG_ENTRIES = 24
_WEEK = 7 * 86_400_000
_GAMES_A_BATCH = 1000
_LONGEST_STEP_MS = 20
_PATIENCE_SECONDS = 1800


class OldGame(NamedTuple):
    id: str
    stamp: bytes
    snapshot: bytes
    log: list[bytes]
    result: bytes | None


async def migration(rig: Rig) -> list[Row]:
    return await asyncio.to_thread(_rows, rig.size.stored_games)


def _rows(many: int) -> list[Row]:
    few = many // 10
    (redis_few, _, _), (redis_many, step, pings) = _on_redis(few), _on_redis(many)
    times = {"Redis": (redis_many, redis_few), "SQLite": (_on_sqlite(many), _on_sqlite(few))}
    rows = [
        Row(
            f"Migrating {many:,} games on {store}, against {few:,}",
            [long / short],
            12,
            None,
            f"{long:.1f} s against {short:.1f} s",
        )
        for store, (long, short) in times.items()
    ]
    p99 = quantiles(pings, n=100, method="inclusive")[-1]
    figures = f"{len(pings):,} PINGs meanwhile took {p99:.1f} ms at p99 and {max(pings):.1f} ms at most"
    return [*rows, Row("The longest that a step holds Redis", [step], _LONGEST_STEP_MS, None, figures, " ms")]


def _on_redis(games: int) -> tuple[float, float, list[float]]:
    """The migration's seconds, and the milliseconds of its slowest command and of each PING."""
    with RedisServer() as server, server.client() as client, ThreadPoolExecutor(1) as thread:
        _fill_redis(client, games)
        wait_until(lambda: not client.info("persistence")["aof_rewrite_in_progress"], _PATIENCE_SECONDS)
        client.config_set("slowlog-max-len", 1_000_000, "slowlog-log-slower-than", 100)
        client.slowlog_reset()
        is_over = Event()
        pings = thread.submit(_ping_until, client, is_over)
        try:
            seconds = _migrate(server.url, games)
        finally:
            is_over.set()
        waits = pings.result()
        return seconds, max(entry["duration"] for entry in client.slowlog_get(-1)) / 1000, waits


def _on_sqlite(games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        _fill_sqlite(Path(folder, "skyjo.db"), games)
        return _migrate(f"sqlite:///{folder}/skyjo.db", games)


def _ping_until(client: Any, is_over: Event) -> list[float]:
    waits = []
    while not is_over.wait(0.005):
        started = time.perf_counter()
        client.ping()
        waits.append(1000 * (time.perf_counter() - started))
    return waits


def _migrate(url: str, games: int) -> float:
    """The seconds between the first and the last line that a server logs of its migration."""
    with Replica(store=url) as replica:
        wait_until(lambda: "is up to date" in replica.output or '"error"' in replica.output, _PATIENCE_SECONDS)
        output = replica.output
    lines = [json.loads(line) for line in output.splitlines() if "store_version" in line]
    if not lines or lines[-1]["games"] < games or lines[-1]["results"] != games - games // len(_MIX):
        raise RuntimeError(f"The migration did not convert every game and result:\n{output}")
    first, last = (datetime.fromisoformat(line["time"]) for line in (lines[0], lines[-1]))
    return (last - first).total_seconds()


def _old_games(count: int) -> Iterator[OldGame]:
    """Copies of the golden games, each under an id of its own."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_GOLDEN.read_text(encoding="utf-8"))
        summaries = [GameSummary.FromString(content) for (content,) in db.execute("SELECT content FROM results")]
        games = {name: rest for name, *rest in db.execute("SELECT id, stamp, snapshot FROM games")}
        query = f"SELECT entry FROM log WHERE game_id = ? ORDER BY version LIMIT {_LOG_ENTRIES}"
        logs = {name: [entry for (entry,) in db.execute(query, [name])] for name in games}
    results = {summary.game_id: summary for summary in summaries}
    for number, name in enumerate(islice(cycle(_MIX), count)):
        game_id, (stamp, snapshot) = f"game-{crc32(b'%d' % number):08x}-{number}", games[name]
        _, *fields = msgspec.msgpack.decode(snapshot[1:-4])
        content = snapshot[:1] + msgspec.msgpack.encode([game_id, *fields])
        if result := results.get(name):
            result.game_id = game_id
        snapshot = content + crc32(content).to_bytes(4)
        yield OldGame(game_id, stamp, snapshot, logs[name], result.SerializeToString() if result else None)


def _fill_redis(client: Any, count: int) -> None:
    keys, now, batch = Keys("skyjo"), int(1000 * time.time()), client.pipeline(transaction=False)
    for number, game in enumerate(_old_games(count), 1):
        partition = keys.partition_of(game.id)
        batch.set(partition.game(game.id), game.stamp + game.snapshot)
        batch.rpush(partition.log(game.id), *game.log)
        batch.hset(partition.requests(game.id), "a request", 2)
        if game.result is None:
            batch.zadd(partition.old_due, {game.id: now + _WEEK})
            batch.zadd(partition.unretired, {game.id: 0})
        else:
            batch.xadd(keys.feeds[Feed.RESULTS].stream, {"r": game.result})
            for key in partition.game(game.id), partition.log(game.id), partition.requests(game.id):
                batch.pexpire(key, _WEEK)
        if number % _GAMES_A_BATCH == 0:
            batch.execute()
    batch.execute()


def _fill_sqlite(path: Path, count: int) -> None:
    now = int(1000 * time.time())
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_GOLDEN.read_text(encoding="utf-8"))
        db.executescript("DELETE FROM log; DELETE FROM games; DELETE FROM results; PRAGMA cache_size = -500000;")
        for game in _old_games(count):
            times = (now + _WEEK, None) if game.result is None else (None, now + _WEEK)
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", (game.id, game.stamp, game.snapshot, *times))
            entries = [(game.id, version, entry) for version, entry in enumerate(game.log, 1)]
            db.executemany("INSERT INTO log VALUES (?, ?, ?, NULL)", entries)
            if game.result is not None:
                db.execute("INSERT INTO results (time, content) VALUES (?, ?)", (now, game.result))
