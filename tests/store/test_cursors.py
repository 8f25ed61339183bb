"""A cursor of another history never skips a result in silence."""

import sqlite3
from contextlib import closing

import pytest

from skyjo.matches.converter import CONVERTER
from skyjo.store import store_at
from skyjo.store.errors import CursorExpired
from skyjo.store.interface import Feed
from tests.store.test_stores import contents, publish


class SqliteAdmin:
    def __init__(self, url, folder):
        self._path, self._copy = url.removeprefix("sqlite:///"), folder / "copy.db"

    def back_up(self):
        with closing(sqlite3.connect(self._path)) as db:
            db.execute("VACUUM INTO ?", (str(self._copy),))

    def restore(self):
        with closing(sqlite3.connect(self._copy)) as copy, closing(sqlite3.connect(self._path)) as db:
            copy.backup(db)

    def publish_as_1_0(self, content, time):
        with closing(sqlite3.connect(self._path)) as db, db:
            return str(db.execute("INSERT INTO results (time, content) VALUES (?, ?)", (time, content)).lastrowid)


class RedisAdmin:
    def __init__(self, server, namespace):
        self._client, self._key = server.client(), f"{namespace}:results"

    def back_up(self):
        self._copy = self._client.dump(self._key)

    def restore(self):
        self._client.delete(self._key)
        if self._copy:
            self._client.restore(self._key, 0, self._copy)

    def publish_as_1_0(self, content, time):
        return self._client.xadd(self._key, {"r": content}, f"{time}-*").decode()


@pytest.fixture
async def store(store_url, namespace):
    store = store_at(store_url, namespace)
    await store.open(CONVERTER)
    yield store
    await store.close()


@pytest.fixture
def admin(store, store_url, namespace, tmp_path, request):
    if store_url.startswith("sqlite"):
        return SqliteAdmin(store_url, tmp_path)
    return RedisAdmin(request.getfixturevalue("redis_server"), namespace)


async def cursors(store):
    return [result.cursor for result in await store.feeds[Feed.RESULTS].read("", 100)]


async def expired(store, candidates):
    found = []
    for cursor in candidates:
        try:
            await store.feeds[Feed.RESULTS].read(cursor, 1)
        except CursorExpired:
            found.append(cursor)
    return found


@pytest.mark.parametrize("clock", ["right", "set back"])
async def test_after_a_restore_a_cursor_gives_all_that_came_since_or_has_expired(store, admin, clock):
    admin.publish_as_1_0(b"a", time=2**45 if clock == "set back" else 1)
    await publish(store, "b")
    admin.back_up()
    await publish(store, *"cdefg")
    _, kept, *lost = await cursors(store)
    admin.restore()
    assert await expired(store, lost) == lost
    for name in "cdefghij":  # the same games can end again
        await publish(store, name)
        assert await expired(store, lost) == lost
    assert await contents(store, kept) == [name.encode() for name in "cdefghij"]


async def test_a_cursor_of_a_replaced_store_has_expired_also_once_the_new_results_are_removed(store, admin):
    admin.back_up()
    await publish(store, "a", "b")
    lost = await cursors(store)
    admin.restore()
    assert await expired(store, lost) == lost
    await publish(store, "a", "b")
    await store.remove_expired(0)
    assert await expired(store, lost) == lost


async def test_a_cursor_of_1_0_holds_until_its_result_is_lost(store, admin):
    kept = admin.publish_as_1_0(b"a", time=1)
    admin.back_up()
    lost = admin.publish_as_1_0(b"b", time=2)
    assert await contents(store, kept) == [b"b"]
    admin.restore()
    await publish(store, "c", "d")
    await store.remove_expired(3_600_000)
    assert await contents(store) == await contents(store, kept) == [b"c", b"d"]
    assert await expired(store, [lost]) == [lost]


async def test_a_cursor_of_the_other_kind_of_store_has_expired(store):
    await publish(store, "a")
    foreign = ["1", "1123456789", "9" * 28, "1-0", "1700000000000-7"]
    assert await expired(store, foreign) == foreign
