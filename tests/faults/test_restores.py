"""A store goes back in time, by the documented commands or by a fault."""

import asyncio
import os
import stat
import subprocess
from pathlib import Path

import pytest

from tests.faults.deployments import Wire, ask, has_replica_in_sync
from tests.faults.programs import sqlite
from tests.support.api import refused
from tests.support.docs import ROOT, read_steps
from tests.support.games import deal, result_of
from tests.support.local import local_api
from tests.support.processes import RedisServer, Replica, environment
from tests.support.waiting import WAIT_SECONDS, eventually

STEPS = read_steps((ROOT / "docs" / "production.md").read_text(encoding="utf-8"))
BACK_UP, RESTORE = (step.commands for step in STEPS if "copy.db" in step.commands)


def run(commands, folder):
    path = os.pathsep.join([str(Path(sqlite()).parent), os.environ["PATH"]])
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=environment(PATH=path), check=True, timeout=WAIT_SECONDS)


async def end_games(api, count):
    """Their results."""
    results = []
    for _ in range(count):
        table = await deal(api)
        await api.DeleteGame(game_id=table.id)
        results.append(await result_of(api, table.id))
    return results


async def test_the_documented_back_up_of_a_busy_file_finishes_and_restores(running, connect):
    server = running(Replica())
    api = connect(server)
    ballast = "CREATE TABLE ballast AS SELECT zeroblob(4000) FROM generate_series(1, 10000)"
    run(f"sqlite3 -cmd '.timeout 9000' skyjo.db '{ballast}'", server.folder)
    _, kept = await end_games(api, 2)
    table = await deal(api)
    bots = await deal(api, "bot1", "bot2", rules={"bot_delay": {"nanos": 10**7}})
    await bots.until(lambda view: view.version > 1)
    await asyncio.to_thread(run, BACK_UP, server.folder)
    assert stat.S_IMODE((server.folder / "copy.db").stat().st_mode) == 0o600
    *_, lost = await end_games(api, 5)
    await table.move("ana", {"reveal": 0})
    server.kill()  # which leaves the log behind

    run(RESTORE, server.folder)
    await asyncio.to_thread(server.start)
    api = table.api = connect(server)
    assert (await table.move("ana", {"reveal": 0})).game.version == 2
    first, *_, last = await end_games(api, 8)
    assert await result_of(api, first.game.game_id, kept.cursor) == first
    with refused("CURSOR_EXPIRED"):
        await result_of(api, last.game.game_id, lost.cursor)

    with pytest.raises(AssertionError, match="another server is using it"):
        running(Replica(store=f"sqlite:///{server.folder}/skyjo.db"))


@pytest.mark.parametrize("fault", ["restart from a save", "flush", "failover"])
async def test_an_open_stream_of_results_ends_when_redis_goes_back(running, fault):
    redis, heir = (running(RedisServer("--repl-diskless-sync-delay", 0, "--appendonly", "no")) for _ in range(2))
    settings = {"scheduling": False, "durability": "store"}
    async with Wire(redis) as wire, local_api(wire.url, **settings) as api, api.WatchResults() as results:
        await end_games(api, 1)
        if fault == "failover":
            ask(heir, "REPLICAOF", "127.0.0.1", redis.port)
            await eventually(lambda: has_replica_in_sync(redis) and heir.client().exists("skyjo:results"))
            ask(heir, "REPLICAOF", "NO", "ONE")
        else:
            ask(redis, "SAVE")
        (lost,) = await end_games(api, 1)
        while await anext(results) != lost:
            pass
        if fault == "flush":
            ask(redis, "FLUSHALL")
        else:
            redis.kill()
            wire.leads_to = heir if fault == "failover" else redis.start()
        async with local_api(wire.url, **settings) as other:
            await end_games(other, 2)
        with refused("CURSOR_EXPIRED"):
            await anext(results)
