import sqlite3
import stat
from contextlib import closing
from itertools import pairwise

import pytest

from skyjo.matches.converter import CONVERTER
from skyjo.store import store_at
from skyjo.store.errors import Full, Misconfigured, Unavailable
from skyjo.store.heartbeats import Heartbeat
from skyjo.store.interface import Commit, Feed
from skyjo.store.migration import STORE_VERSION
from skyjo.store.sqlite.file import SqliteFile
from skyjo.store.sqlite.schema import MIGRATIONS
from tests.support.local import open_store

OURS = int.from_bytes(b"SKYJ")
ADD_NOTES = ["CREATE TABLE notes (game_id)", "INSERT INTO notes SELECT id FROM games"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "skyjo.db"


@pytest.fixture
async def store(path):
    store = store_at(f"sqlite:///{path}")
    yield store
    await store.close()


async def test_only_its_owner_can_read_the_file(store, path):
    await store.open(CONVERTER)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE recipes (name)", "another program"),
        (f"CREATE TABLE t (c); PRAGMA application_id = {OURS}; PRAGMA user_version = {len(MIGRATIONS) + 1}", "newer"),
    ],
)
async def test_a_database_that_is_not_ours_to_read_is_left_alone(store, path, script, cause):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    before = path.read_bytes()
    with pytest.raises(Misconfigured, match=cause):
        await store.open(CONVERTER)
    assert path.read_bytes() == before


async def test_a_locked_file_is_unavailable_until_it_is_free(store, path):
    await store.open(CONVERTER)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unavailable):
            await store.games.create("g", b"snapshot", b"entry", 1)
    assert await store.games.create("g", b"snapshot", b"entry", 1)


async def test_a_full_file_refuses_a_write_whole(store):
    await store.open(CONVERTER)
    await store._file.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(Full):
        await store.games.create("g", b"snapshot", bytes(100_000), 1)
    assert (await store.games.load("g")).snapshot is None


async def test_commits_reach_the_disk_on_macos_too(store):
    await store.open(CONVERTER)
    assert await store._file.read(lambda db: db.execute("PRAGMA fullfsync").fetchone()) == (1,)


async def test_a_file_has_one_server_at_a_time_under_any_name_and_other_programs_may_open_it(path, store):
    (link := path.with_name("link.db")).symlink_to(path)
    first = await open_store(f"sqlite:///{path}")
    for name in path, link:
        with pytest.raises(Misconfigured, match="another server is using it"):
            await open_store(f"sqlite:///{name}")
    assert await first.games.create("g", b"snapshot", b"entry", 1)
    with closing(sqlite3.connect(path)) as back_up:
        assert back_up.execute("SELECT id FROM games").fetchall() == [("g",)]
        await first.close()
        assert await store.open(CONVERTER) == []


async def test_a_deleted_game_leaves_no_trace_in_the_file(store, path):
    await store.open(CONVERTER)
    await store.games.retire("g", await store.games.create("g", b"a name" * 2000, b"a name", 1), None, 0)
    await store.close()
    assert b"a name" not in path.read_bytes()


def test_the_schema_has_a_step_for_each_store_version():
    assert len(MIGRATIONS) == STORE_VERSION


def fill(path, games, versions, expires_at):
    """Ended games with their results, and a running one called "long"."""
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) INSERT INTO"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"""{numbers.format(games)} games SELECT 'ended-' || i, x'', x'', NULL, {expires_at} FROM n;
            {numbers.format(games)} results (time, content) SELECT {expires_at}, x'' FROM n;
            INSERT INTO games VALUES ('long', x'01', x'', 1, NULL);
            {numbers.format(versions)} log SELECT 'long', i, x'', randomblob(10) FROM n;"""
        )


async def test_no_query_costs_more_for_ended_games_or_a_long_log(store, path):
    await store.open(CONVERTER)
    fill(path, games=10_000, versions=10_000, expires_at=2**50)
    steps = []
    await store._file.read(lambda db: db.set_progress_handler(lambda: steps.append(1), 1))
    await store.ping()
    assert await store.games.list_unretired("", 100) == await store.schedule.claim_due(0, 0, 100) == ["long"]
    await store.games.load("long", b"unknown")
    await store.games.read_log("long", 5000, 5002)
    stamp = await store.games.commit("long", b"\x01", Commit(b"", 10_001, b"entry", 1, b"key"))
    await store.schedule.postpone("long", stamp, 2**50)
    await store.heartbeats.send(0, Heartbeat())
    await store.games.retire("long", stamp, b"result", 3_600_000)
    await store.games.retire("new", await store.games.create("new", b"", b"", 1), b"result", 0)
    (result,) = await store.feeds[Feed.RESULTS].read("9000", 1)
    await store.feeds[Feed.RESULTS].read(result.cursor, 1)
    await store.remove_expired(3_600_000)
    assert 0 < len(steps) < 5000


async def test_much_is_removed_in_small_transactions(store, path):
    await store.open(CONVERTER)
    fill(path, games=5000, versions=20_000, expires_at=1)
    changes = []

    def count_at_commits(db):
        db.set_trace_callback(lambda statement: statement == "COMMIT" and changes.append(db.total_changes))

    await store._file.read(count_at_commits)
    await store.games.retire("long", b"\x01", None, 0)
    for _ in range(3):
        await store.remove_expired(0)
    assert max(after - before for before, after in pairwise(changes)) < 2500
    rows = "SELECT 1 FROM games UNION ALL SELECT 1 FROM log UNION ALL SELECT 1 FROM results"
    assert await store._file.read(lambda db: db.execute(rows).fetchall()) == []


async def open_as_a_later_release(path, *later_migrations):
    file = SqliteFile(path, [*MIGRATIONS, *later_migrations])
    try:
        await file.open()
        return await file.migrate(lambda db, query: db.execute(query).fetchall(), "SELECT * FROM notes")
    finally:
        await file.close()


async def test_an_older_file_takes_each_later_migration_once(store, path):
    await store.open(CONVERTER)
    await store.games.create("g", b"snapshot", b"entry", 1)
    await store.close()
    shout = ["UPDATE notes SET game_id = game_id || '!'"]
    for _ in range(2):
        assert await open_as_a_later_release(path, ADD_NOTES, shout) == [("g!",)]
    assert await open_as_a_later_release(path, ADD_NOTES, shout, shout) == [("g!!",)]


async def test_a_migration_that_fails_leaves_the_file_to_the_older_release(store, path):
    await store.open(CONVERTER)
    await store.games.create("g", b"snapshot", b"entry", 1)
    await store.close()
    with pytest.raises(Misconfigured, match="no such table: missing"):
        await open_as_a_later_release(path, ADD_NOTES, ["DELETE FROM games", "DROP TABLE missing"])
    older = store_at(f"sqlite:///{path}")
    await older.open(CONVERTER)
    assert (await older.games.load("g")).snapshot == b"snapshot"
    await older.close()
    assert await open_as_a_later_release(path, ADD_NOTES) == [("g",)]


async def test_a_migration_can_rebuild_a_table_and_cannot_orphan_a_log(store, path):
    await store.open(CONVERTER)
    await store.games.create("g", b"snapshot", b"entry", 1)
    await store.close()
    with pytest.raises(Misconfigured, match="without their game"):
        await open_as_a_later_release(path, ["DELETE FROM games"])
    rebuild = [
        "CREATE TABLE rebuilt (id TEXT PRIMARY KEY)",
        "INSERT INTO rebuilt SELECT id FROM games",
        "DROP TABLE games",
        "ALTER TABLE rebuilt RENAME TO games",
        "CREATE TABLE notes AS SELECT game_id FROM log",
    ]
    assert await open_as_a_later_release(path, rebuild) == [("g",)]


async def test_heartbeats_write_nothing_while_no_game_is_due_soon(tmp_path):
    store = store_at(f"sqlite:///{tmp_path}/skyjo.db")
    await store.open(CONVERTER)
    await store.games.create("g", b"snapshot", b"entry", 2**50)
    with closing(sqlite3.connect(tmp_path / "skyjo.db")) as other:
        previous = (await store.heartbeats.send(0, Heartbeat())).now + 60_000  # so that a busy machine makes no gap
        before = other.execute("PRAGMA data_version").fetchone()
        await store.heartbeats.send(0, Heartbeat(previous))
        assert other.execute("PRAGMA data_version").fetchone() == before
        await store.games.create("soon", b"snapshot", b"entry", 1)
        before = other.execute("PRAGMA data_version").fetchone()
        await store.heartbeats.send(0, Heartbeat(previous))
        assert other.execute("PRAGMA data_version").fetchone() != before
    await store.close()
