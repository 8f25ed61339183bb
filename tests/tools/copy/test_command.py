"""What the command refuses, what it says, and that it leaves the source alone."""

import asyncio
import hashlib
import sqlite3
import sys
from contextlib import closing

import pexpect
import pytest

from skyjo.tools.copy import run as copy_run
from tests.support.api import GrpcApi
from tests.support.games import deal
from tests.support.processes import RedisServer, Replica, environment, free_port
from tests.support.waiting import WAIT_SECONDS, eventually
from tests.tools.copy.stores import Place, copy, end, run


def hashes(folder):
    return {
        path.name: (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns) for path in folder.iterdir()
    }


async def with_games(store):
    async with store.api() as api:
        await deal(api, game_id="running")
        await deal(api, game_id="over")
        await end(api, "over")
    return store


async def test_an_sqlite_source_is_not_changed(place, tmp_path):
    source = await with_games(place("sqlite", 1))
    before = hashes(tmp_path)
    await copy(source, place("redis", 2))
    assert hashes(tmp_path) == before


async def test_a_file_is_refused_while_its_server_runs_and_read_with_its_log_once_that_is_killed(
    place, tmp_path, running
):
    file, redis = place("sqlite", 1), place("redis", 2)
    server = running(Replica(store=file.url))
    async with GrpcApi(server) as api:
        await deal(api)
    assert "The source is in use. Stop every server on it first. Nothing was copied." in await copy(file, redis, 1)
    assert "The destination is in use." in await copy(redis, file, 1)

    server.kill()
    before = hashes(tmp_path)
    assert next(tmp_path.glob("*-wal")).stat().st_size > 0
    assert "Games: 1 copied." in await copy(file, redis)
    assert hashes(tmp_path) == before

    (index,) = tmp_path.glob("*-shm")  # as when only the file and its log were brought over
    index.unlink()
    del before[index.name]
    assert "Games: 1 copied." in await copy(file, place("redis", 3))
    assert before.items() <= hashes(tmp_path).items()


async def test_a_redis_source_is_not_changed(place):
    source = await with_games(place("redis", 1))
    before = source.contents()
    await copy(source, place("sqlite", 2))
    assert source.contents() == before


async def test_a_redis_with_a_heartbeat_is_refused_at_either_end(place, tmp_path, monkeypatch):
    monkeypatch.setattr(copy_run, "LONGEST_GAP", 1000 * WAIT_SECONDS)  # so that a busy machine makes no outage
    redis = place("redis", 1)
    async with redis.api() as api:
        heartbeats = asyncio.create_task(api.service.outages.run())
        await eventually(lambda: redis.redis.exists(redis.keys.partitions[0].heartbeat))
        as_source, as_destination = await asyncio.gather(
            *(
                copy_run.copy_store(one.url, other.url, redis.namespace, None, None)
                for one, other in [(redis, place("sqlite", 2)), (place("redis", 3), redis)]
            ),
            return_exceptions=True,
        )
        heartbeats.cancel()
    assert str(as_source).startswith("The source is in use.")
    assert str(as_destination).startswith("The destination is in use.")
    assert not list(tmp_path.iterdir())


async def test_a_source_that_changes_during_the_copy_fails_it(unlike_stores, monkeypatch):
    source, destination = unlike_stores
    copy_games = copy_run.copy_games

    async def copy_and_deal(*arguments):
        await copy_games(*arguments)
        async with source.api() as api:  # with no heartbeat, as in release 1.0
            await deal(api)

    await with_games(source)
    with monkeypatch.context() as patch:
        patch.setattr(copy_run, "copy_games", copy_and_deal)
        assert "The source changed during the copy." in await copy(source, destination, exit_code=1)
    assert "Games: 1 copied, 2 already there." in await copy(source, destination)


async def test_a_store_is_not_copied_onto_itself_under_another_name(place, tmp_path):
    file, redis = await with_games(place("sqlite", 1)), place("redis", 1)
    (tmp_path / "link.db").hardlink_to(file.url.removeprefix("sqlite:///"))
    for one, other in (
        (file.url, f"sqlite:///{tmp_path}/link.db"),
        (redis.url, redis.url.replace("127.0.0.1", "localhost")),
    ):
        result = await run("--from", one, "--to", other)
        assert (result.exit_code, "are the same store" in result.output) == (1, True), result.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--from memory:// --to sqlite:///new.db", "The source: memory:// keeps nothing"),
        ("--from sqlite:///missing.db --to memory://", "The destination: memory:// keeps nothing"),
        ("--from sqlite:///missing.db --to sqlite:///new.db", "missing.db' as an SQLite file: No such file"),
        ("--from sqlite:///other.db --to sqlite:///new.db", "other.db' is not a file that a Skyjo server wrote"),
        ("--from sqlite:///text.db --to sqlite:///new.db", "text.db' as an SQLite file: file is not a database"),
        ("--from sqlite:///newer.db --to sqlite:///new.db", "A newer release wrote"),
        ("--from REDIS --to sqlite:///other.db", "it belongs to another program"),
        ("--from REDIS --to sqlite:///no/folder.db", "The destination: Cannot use"),
        ("--from skyjo.db --to REDIS", "The source: The URL cannot be read. Use sqlite:///"),
        ("--from REDIS --to redis://:hunter2#@127.0.0.1", "The destination: The URL cannot be read."),
        ("--from redis://:hunter2@127.0.0.1:CLOSED --to sqlite:///new.db", "The source: Redis at 127.0.0.1:"),
        ("--from REDIS --to sqlite:///new.db redis://:hunter2@127.0.0.1", "Give each URL after its flag"),
        ("--from REDIS --to sqlite:///new.db --namespace sky*", "'sky*' is not 1 to 64 of"),
        ("--from REDIS", "Missing option '--to'"),
    ],
)
async def test_bad_input_is_named_and_makes_no_file(arguments, message, redis_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.db").write_text("some text " * 20)
    for name, version in ("other.db", ""), ("newer.db", "PRAGMA application_id = 1397446986; PRAGMA user_version = 99"):
        with closing(sqlite3.connect(name)) as db:
            db.executescript(f"PRAGMA synchronous = OFF; CREATE TABLE t (x); {version}")
    before = hashes(tmp_path)
    result = await run(*arguments.replace("REDIS", f"{redis_server.url}/9").replace("CLOSED", str(free_port())).split())
    assert result.exit_code != 0
    assert message in result.output
    assert "hunter2" not in result.output
    (tmp_path / "other.db-reserve").unlink(missing_ok=True)
    assert hashes(tmp_path) == before


async def test_an_empty_source_is_warned_of_with_the_namespace(place):
    source = place("redis", 1)
    assert f"no games under the namespace '{source.namespace}'" in await copy(source, place("sqlite", 2))


async def test_urls_come_from_the_environment_and_a_full_redis_stops_the_copy_until_it_has_room(place, running):
    source, redis = await with_games(place("sqlite", 1)), running(RedisServer("--requirepass", "hunter2"))
    client, url = redis.client(password="hunter2"), redis.url.replace("//", "//:hunter2@")
    env = {"SKYJO_COPY_FROM": source.url, "SKYJO_COPY_TO": url, "SKYJO_NAMESPACE": "mine"}
    wrong = await run(**env | {"SKYJO_COPY_TO": url.replace("hunter2", "hunter22")})
    client.config_set("maxmemory", 1)
    full = await run(**env)
    client.config_set("maxmemory", 0)
    done = await run(**env)

    assert [each.exit_code for each in (wrong, full, done)] == [1, 1, 0]
    assert "password" in wrong.output
    assert "The destination: Redis has reached maxmemory. Run the same command again" in full.stderr
    assert full.stdout.startswith("Games: 0 copied, 2 still to do.\nResults: 0 copied, the rest still to do.\n")
    assert done.stderr.startswith("Copying games: 0 of 2\n")
    assert "hunter2" not in wrong.output + full.output + done.output
    async with Place(url, "mine").api() as api:
        await api.GetGame(game_id="over")


async def test_a_terminal_gets_a_bar(place):
    source = await with_games(place("sqlite", 1))
    arguments = ["-m", "skyjo", "copy", "--from", source.url, "--to", place("sqlite", 2).url]
    env = environment(TERM="xterm", PYTHONUTF8=1)
    with pexpect.spawn(sys.executable, arguments, env=env, encoding="utf-8", timeout=WAIT_SECONDS) as terminal:
        shown = terminal.read()
    assert "━" in shown
    assert "Games: 2 copied." in shown
    assert terminal.exitstatus == 0
