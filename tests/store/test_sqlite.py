import sqlite3
import stat
from contextlib import closing

import pytest

from skyjo.store import Full, Misconfigured, Unavailable, store_at
from skyjo.store.sqlite_file import SqliteFile
from skyjo.store.sqlite_schema import MIGRATIONS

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
    await store.open()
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
        await store.open()
    assert path.read_bytes() == before


async def test_a_locked_file_is_unavailable_until_it_is_free(store, path):
    await store.open()
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unavailable):
            await store.create("g", b"snapshot", b"entry", 1)
    assert await store.create("g", b"snapshot", b"entry", 1)


async def test_a_full_file_refuses_a_write_whole(store):
    await store.open()
    await store._file.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(Full):
        await store.create("g", b"snapshot", bytes(100_000), 1)
    assert (await store.load("g")).snapshot is None


async def open_as_a_later_release(path, *later_migrations):
    file = SqliteFile(path, [*MIGRATIONS, *later_migrations])
    try:
        await file.open()
        return await file.read(lambda db: db.execute("SELECT * FROM notes").fetchall())
    finally:
        await file.close()


async def test_an_older_file_takes_each_later_migration_once(store, path):
    await store.open()
    await store.create("g", b"snapshot", b"entry", 1)
    await store.close()
    shout = ["UPDATE notes SET game_id = game_id || '!'"]
    for _ in range(2):
        assert await open_as_a_later_release(path, ADD_NOTES, shout) == [("g!",)]
    assert await open_as_a_later_release(path, ADD_NOTES, shout, shout) == [("g!!",)]


async def test_a_migration_that_fails_leaves_the_file_to_the_older_release(store, path):
    await store.open()
    await store.create("g", b"snapshot", b"entry", 1)
    await store.close()
    with pytest.raises(Misconfigured, match="no such table: missing"):
        await open_as_a_later_release(path, ADD_NOTES, ["DELETE FROM games", "DROP TABLE missing"])
    older = store_at(f"sqlite:///{path}")
    await older.open()
    assert (await older.load("g")).snapshot == b"snapshot"
    await older.close()
    assert await open_as_a_later_release(path, ADD_NOTES) == [("g",)]


async def test_a_migration_can_rebuild_a_table_and_cannot_orphan_a_log(store, path):
    await store.open()
    await store.create("g", b"snapshot", b"entry", 1)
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


async def test_heartbeats_write_nothing_while_no_game_is_due_soon_and_still_count(tmp_path):
    store = store_at(f"sqlite:///{tmp_path}/skyjo.db")
    await store.open()
    await store.create("g", b"snapshot", b"entry", 2**50)
    with closing(sqlite3.connect(tmp_path / "skyjo.db")) as backup:
        before = backup.execute("PRAGMA data_version").fetchone()
        await store.heartbeat(60_000)
        assert backup.execute("PRAGMA data_version").fetchone() == before
        assert await store.last_outage_end("g", 60_000) == 0
        assert backup.execute("PRAGMA data_version").fetchone() != before
    await store.close()
