"""SQLite on a disk that is really full: a small tmpfs, in a user namespace so that it takes no privilege."""

import itertools
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from skyjo.matches.converter import CONVERTER
from skyjo.store import store_at
from skyjo.store.errors import Full
from skyjo.store.heartbeats import Heartbeat
from skyjo.store.interface import Commit
from tests.faults.deployments import says_ready
from tests.support.api import refused
from tests.support.docs import ROOT
from tests.support.games import deal, result_of
from tests.support.processes import Process, Replica
from tests.support.waiting import WAIT_SECONDS, eventually


class Disk(Process):
    def __init__(self):
        mount = "mkdir disk; mount -t tmpfs -o size=1m tmpfs disk; echo mounted; exec sleep 600"
        super().__init__(["unshare", "--map-root-user", "--mount", "sh", "-ec", mount])

    def is_ready(self):
        return "mounted" in self.output

    def inside(self, *command):
        return ["nsenter", "--target", str(self.pid), "--user", "--mount", "--preserve-credentials", *command]

    def server(self):
        skyjo = self.inside(sys.executable, "-m", "skyjo")
        return Replica(skyjo=skyjo, store=f"sqlite:///{self.folder}/disk/skyjo.db")

    def fill(self):
        """As another program would."""
        with suppress(OSError), Path(f"/proc/{self.pid}/root{self.folder}/disk/other").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))


async def deal_until_full(api):
    tables = []
    with refused("STORE_FULL"):
        while True:
            tables.append(await deal(api, *"abcdefgh", seed="s" * 128))
    return tables


async def test_games_are_deleted_and_the_server_starts_and_then_there_is_room(running, connect):
    disk = running(Disk())
    server = running(disk.server())
    api = connect(server)
    ended = await deal(api, "bot1", "bot2", rules={"bot_delay": {}, "max_rounds": 3, "target_score": 1000})
    await result_of(api, ended.id)
    tables = await deal_until_full(api)
    assert len(tables) > 100
    assert await says_ready(server, api, True)
    for table in ended, *tables[: len(tables) // 2]:
        disk.fill()
        await api.DeleteGame(game_id=table.id)
    await result_of(api, table.id)
    refilled = await deal_until_full(api)
    assert len(refilled) > len(tables) / 8

    assert server.terminate() == 0
    disk.fill()
    api = connect(running(disk.server()))
    disk.fill()
    with refused("GAME_NOT_FOUND"):
        await api.GetGame(game_id=ended.id)
    for table in refilled[:20]:
        await api.DeleteGame(game_id=table.id)
    await deal(api)


@pytest.mark.parametrize("keep_for", [0, 1], ids=["deleted", "expired"])
def test_a_game_that_is_larger_than_the_reserve_is_removed(running, keep_for):
    disk = running(Disk())
    url = f"sqlite:///{disk.folder}/disk/skyjo.db"
    script = (
        f"import asyncio, {__name__} as test; asyncio.run(test.fill_with_one_game_and_remove_it({url!r}, {keep_for}))"
    )
    subprocess.run(disk.inside(f"--wd={ROOT}", sys.executable, "-c", script), check=True, timeout=WAIT_SECONDS)


async def fill_with_one_game_and_remove_it(url, keep_for):
    store = store_at(url)
    await store.open(CONVERTER)
    stamp = await store.games.create("long", b"", b"", 1)
    with pytest.raises(Full):
        for version in itertools.count(2):
            stamp = await store.games.commit("long", stamp, Commit(b"", version, bytes(800), 1, os.urandom(10)))
    assert version > 400
    with pytest.raises(Full):  # or players would time out while they cannot move
        await store.heartbeats.send(0, Heartbeat())
    assert await store.games.retire("long", stamp, b"result", keep_for)

    async def is_gone():
        await store.remove_expired(0)
        return not await store.games.read_log("long", 0, version)

    await eventually(is_gone)
    await store.heartbeats.send(0, Heartbeat())
    assert await store.games.create("next", b"", bytes(100_000), 1)
    await store.close()
