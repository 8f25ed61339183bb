"""Stores to copy between, and the command."""

import asyncio
import sqlite3
from contextlib import closing

from click.testing import CliRunner

from skyjo.cli import main
from skyjo.matches.publishing import publish_result
from skyjo.model.credentials import HOST
from skyjo.store.redis.keys import Keys
from tests.support.local import local_api

HOUR = 3_600_000


class Place:
    """An SQLite file, or a database of the shared Redis."""

    def __init__(self, url, namespace, redis=None):
        self.url = url
        self.namespace = namespace
        self.redis = redis
        self.keys = Keys(namespace)

    def api(self):
        """Without due work or heartbeats, so that nothing changes by itself and no copy has to wait."""
        return local_api(self.url, self.namespace, scheduling=False)

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.url.removeprefix("sqlite:///"))) as db, db:
            return db.execute(query, values).fetchall()

    def contents(self):
        if not self.redis:
            with closing(sqlite3.connect(self.url.removeprefix("sqlite:///"))) as db:
                return [*db.iterdump(), *db.execute("PRAGMA user_version")]
        return {
            key: (self.redis.dump(key), self.redis.pexpiretime(key)) for key in self.redis.keys(f"{self.namespace}:*")
        }

    def expiry(self, game_id):
        if not self.redis:
            return self.sql("SELECT expires_at FROM games WHERE id = ?", game_id)[0][0]
        return self.redis.zscore(self.keys.partition_of(game_id).expiry, game_id)

    def due_time(self, game_id):
        if not self.redis:
            return self.sql("SELECT due_at FROM games WHERE id = ?", game_id)[0][0]
        return self.redis.zscore(self.keys.partition_of(game_id).schedule, game_id)

    def entry_times(self, feed):
        if not self.redis:
            return [time for (time,) in self.sql(f"SELECT time FROM {feed.value} ORDER BY number")]
        return [int(place.partition(b"-")[0]) for place, _ in self.redis.xrange(self.keys.feeds[feed].stream)]

    def add_entry(self, feed, time, content):
        if self.redis:
            self.redis.xadd(self.keys.feeds[feed].stream, {"r": content}, f"{time}-*")
        else:
            self.sql(f"INSERT INTO {feed.value} (time, content) VALUES (?, ?)", time, content)

    def set_snapshot(self, game_id, snapshot):
        if self.redis:
            self.redis.set(self.keys.partition_of(game_id).game(game_id), b"a stamp." + snapshot)
        else:
            self.sql("UPDATE games SET snapshot = ? WHERE id = ?", snapshot, game_id)


async def run(*arguments, **env):
    env = dict.fromkeys(("SKYJO_NAMESPACE", "SKYJO_COPY_FROM", "SKYJO_COPY_TO")) | env
    return await asyncio.to_thread(CliRunner().invoke, main, ["copy", *arguments], env=env, catch_exceptions=False)


async def copy(source, destination, exit_code=0):
    """What the command said."""
    result = await run("--from", source.url, "--to", destination.url, "--namespace", source.namespace)
    assert result.exit_code == exit_code, result.output
    return result.output


async def end(api, game_id):
    """Aborts and retires it."""
    await api.AbortGame(game_id=game_id)
    loaded = await api.service.matches.load(HOST, game_id)
    assert await publish_result(api.service.store, loaded.match, loaded.stamp, HOUR)
