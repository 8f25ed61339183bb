import sqlite3
import stat
from contextlib import closing

import pytest

from skyjo.store import Full, Misconfigured, Unavailable, store_at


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
        (f"CREATE TABLE t (c); PRAGMA application_id = {int.from_bytes(b'SKYJ')}; PRAGMA user_version = 2", "newer"),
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
