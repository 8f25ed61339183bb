"""The commands of docs/production.md, as they are written but for ports and paths. test_restores.py has SQLite's."""

import asyncio
import os
import re
import signal
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import redis

from scripts.tools import tool
from tests.faults.programs import jq, openssl, redis_7, redis_cli
from tests.support.api import refused
from tests.support.docs import ROOT, read_steps
from tests.support.games import deal, result_of
from tests.support.processes import API_KEY, Replica, environment, free_port
from tests.support.waiting import WAIT_SECONDS, eventually, wait_until

STEPS = [step.commands for step in read_steps((ROOT / "docs" / "production.md").read_text(encoding="utf-8"))]
START_REDIS, MOVE, SERVE, _, BACK_UP, _, RESTORE, COUNT_KEYS, ERASE, REWRITE = STEPS
RESTART_REDIS = START_REDIS.splitlines()[-1]
# The page's player is "ana", and three letters can turn up by chance in any binary file.
PLAYER = "ana maria+1@example.com"


class Machine:
    """A reader's folder. Each block runs in a process group of its own, which keeps what it put in the background."""

    def __init__(self, folder, redis_server):
        self.folder = folder
        self.ports = {port: free_port() for port in ("6379", "8080", "8081", "50051", "50052")}
        self.redis = redis.Redis("127.0.0.1", self.ports["6379"])
        self.replicas = [
            SimpleNamespace(http=f"http://127.0.0.1:{self.ports[http]}", grpc=f"127.0.0.1:{self.ports[grpc]}")
            for http, grpc in (("8080", "50051"), ("8081", "50052"))
        ]
        self._shells = []
        self._programs = folder / ".venv" / "bin"
        self._programs.mkdir(parents=True)
        programs = {"redis-server": redis_server, "skyjo": Path(sys.executable).with_name("skyjo")}
        programs |= {Path(path).name: path for path in (redis_cli(), jq(), openssl(), tool("curl"))}
        for name, path in programs.items():
            (self._programs / name).write_text(f'#!/bin/sh\nexec "{path}" "$@"\n')
            (self._programs / name).chmod(0o755)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.redis.close()
        for shell in self._shells:
            self.stop(shell, signal.SIGKILL)

    def run(self, commands, **variables):
        """Its output. The block must succeed."""
        shell = self._start(commands, variables)
        code = shell.wait(2 * WAIT_SECONDS)
        assert code == 0, shell.log.read_text()
        return shell.log.read_text()

    def start_redis(self, commands):
        shell = self._start(commands, {})
        self._wait(shell, lambda: "Ready to accept connections" in shell.log.read_text())
        return shell

    def serve(self, **variables):
        def are_ready():
            with suppress(httpx.TransportError):
                return all(httpx.get(f"{each.http}/readyz", trust_env=False).is_success for each in self.replicas)

        shell = self._start(SERVE, variables)
        self._wait(shell, are_ready)
        return shell

    def stop(self, shell, how=signal.SIGTERM):
        if shell.poll() is None:
            os.killpg(shell.pid, how)
            shell.wait(WAIT_SECONDS)

    def crash_redis(self, shell):
        os.kill(self.redis.info("server")["process_id"], signal.SIGKILL)
        shell.wait(WAIT_SECONDS)
        self.redis.close()

    def _start(self, commands, variables):
        assert commands.count("redis-cli") == commands.count("redis-cli -p 6379")
        commands = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda found: str(self.ports[found[0]]), commands)
        env = environment(PATH=f"{self._programs}{os.pathsep}{os.environ['PATH']}", no_proxy="*", **variables)
        # The shell outlives its jobs, so that waiting for it is waiting for them.
        command = ["bash", "-ec", f"trap wait TERM\n{commands}\nwait"]
        log = self.folder / f"output-{len(self._shells)}"
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            shell = subprocess.Popen(command, cwd=self.folder, env=env, start_new_session=True, **streams)
        shell.log = log
        self._shells.append(shell)
        return shell

    def _wait(self, shell, condition):
        wait_until(lambda: shell.poll() is not None or condition(), 2 * WAIT_SECONDS)
        assert shell.poll() is None, shell.log.read_text()


@pytest.fixture(params=["Redis 7.0", "the newest Redis"])
def machine(request, tmp_path):
    with Machine(tmp_path, redis_7() if request.param == "Redis 7.0" else tool("redis-server")) as machine:
        yield machine


def first_server(machine, running):
    """It stands for `make run`, with its games in the reader's folder."""
    return running(Replica(store=f"sqlite:///{machine.folder}/skyjo.db"))


async def test_games_and_tokens_outlive_the_move_a_restore_and_a_crash_of_redis(machine, running, connect):
    server = first_server(machine, running)
    api = connect(server)
    table, ended = await deal(api), await deal(api)
    moved = (await table.move("ana", {"reveal": 0})).game
    await api.AbortGame(game_id=ended.id)
    result = (await result_of(api, ended.id)).game
    assert server.terminate() == 0

    store = machine.start_redis(START_REDIS)
    machine.run(MOVE)
    key = (machine.folder / "api-keys").read_text().strip()
    replicas = machine.serve()

    async def view(replica):
        return (await connect(replica).GetGame(credential=key, game_id=table.id, player_id="ana")).game

    async def reveal(player, position):
        return (await table.move(player, {"reveal": position}, connect(machine.replicas[1]))).game

    assert [await view(replica) for replica in machine.replicas] == [moved, moved]
    with refused("BAD_CREDENTIAL"):
        await connect(machine.replicas[0]).ListGames(credential=API_KEY)
    backed_up = await reveal("ana", 1)
    machine.run(BACK_UP)
    assert {stat.S_IMODE((machine.folder / name).stat().st_mode) for name in ("api-keys", "copy.rdb")} == {0o600}
    copy = (machine.folder / "copy.rdb").read_bytes()
    assert (await reveal("ben", 0)).version == 4

    machine.stop(replicas)
    machine.stop(store)
    store = machine.start_redis(RESTORE)
    assert int(machine.run(COUNT_KEYS)) > 0
    machine.crash_redis(store)  # The file is complete before any server has used it.
    store = machine.start_redis(RESTART_REDIS)
    replicas = machine.serve()
    assert await view(machine.replicas[0]) == backed_up
    assert (await reveal("ben", 5)).version == 4
    latest = await view(machine.replicas[0])

    machine.stop(replicas)
    machine.crash_redis(store)
    machine.start_redis(RESTART_REDIS)
    machine.serve()
    assert await view(machine.replicas[0]) == latest
    assert [each.game for each in (await connect(machine.replicas[0]).ListResults(credential=key)).results] == [result]
    assert (await reveal("ben", 6)).version == 5
    assert (machine.folder / "copy.rdb").read_bytes() == copy


async def test_an_erased_player_is_nowhere_in_redis_and_other_games_stay(machine, running, connect):
    server = first_server(machine, running)
    api = connect(server)
    # Both lists have a second page, and some of the player's games are on it.
    others = [await deal(api, "ben", f"not {PLAYER[:-1]}", game_id=f"other-{number}") for number in range(101)]
    for _ in range(101):
        await api.DeleteGame(game_id=(await deal(api)).id)
    theirs = [f"{'az'[number % 2]}-running-{number}" for number in range(8)] + ["left", "ended"]
    for game_id in *theirs, "deleted", "reused":
        options = {"labels": {"owner": PLAYER}, "notify_after": {"seconds": 1}}
        await deal(api, PLAYER, "ben", "cem", game_id=game_id, **options)

    async def has_turn():
        return any(turn.player_id == PLAYER for turn in (await api.ListTurns()).turns)

    await eventually(has_turn)
    await api.LeaveGame(game_id="left", player_id=PLAYER)
    await api.AbortGame(game_id="ended")
    await result_of(api, "ended")
    for game_id in "deleted", "reused":
        await api.DeleteGame(game_id=game_id)
    others.append(await deal(api, game_id="reused"))
    assert server.terminate() == 0
    machine.start_redis(START_REDIS)
    machine.redis.config_set("rdbcompression", "no")  # Compression could hide the id from the searches below.
    machine.run(MOVE)
    key = (machine.folder / "api-keys").read_text().strip()
    replicas = machine.serve()

    said = machine.run(ERASE.replace("player=ana\n", f"player='{PLAYER}'\n")).splitlines()
    assert sorted(line for line in said if "404" not in line) == sorted(f"Deleted {game_id}" for game_id in theirs)

    def keys_with(text):
        return [key for key in machine.redis.keys("*") if text.encode() in key + (machine.redis.dump(key) or b"")]

    def files_with(text):
        files = (path for path in (machine.folder / "redis").rglob("*") if path.is_file())
        with suppress(FileNotFoundError):  # Redis removes the old files in the background.
            return [path.name for path in files if text.encode() in path.read_bytes()]
        return files_with(text)

    assert sorted(keys_with(PLAYER)) == [b"skyjo:results", b"skyjo:{0}:turns"]
    machine.stop(replicas)
    machine.serve(SKYJO_FINISHED_TTL="1s")
    await asyncio.to_thread(wait_until, lambda: not keys_with(PLAYER), 3 * WAIT_SECONDS)
    assert files_with(PLAYER)
    machine.run(REWRITE)
    wait_until(lambda: not files_with(PLAYER))
    assert files_with("other-100")
    games = (await connect(machine.replicas[0]).ListGames(credential=key, page_size=1000)).games
    assert sorted(game.game_id for game in games) == sorted(table.id for table in others)
