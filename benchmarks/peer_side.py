"""boardgame.io as one side of a ratio: its server, and its own client in a second process."""

import asyncio
import json
import subprocess
from asyncio.subprocess import PIPE

from benchmarks.rig import HERE, LONGEST_GAME, Listener, Rig, Side

PEER = HERE / "peer"
_ROUND_SECONDS = 300


async def peer_side(rig: Rig) -> tuple[Side, str]:
    """Returns the side, and the release of boardgame.io."""
    release = _install()
    server = rig.enter_context(Listener("node", PEER / "server.js", NODE_ENV="production"))
    arguments = PEER / "players.js", server.address, rig.size.games, LONGEST_GAME
    players = await asyncio.create_subprocess_exec(
        "node", *map(str, arguments), stdin=PIPE, stdout=PIPE, env=server.env
    )

    async def stop() -> None:
        if players.returncode is None:
            players.kill()
        await players.wait()

    async def play() -> int:
        assert players.stdin and players.stdout
        players.stdin.write(b"%d\n" % rig.size.moves_a_game)
        if moves := await asyncio.wait_for(players.stdout.readline(), _ROUND_SECONDS):
            return int(moves)
        raise RuntimeError(f"boardgame.io's players have stopped. Its server said: {server.output}")

    rig.push_async_callback(stop)
    for _ in range(rig.size.peer_warm_up_rounds):
        await play()
    return Side([server.pid], play), release


def _install() -> str:
    """Installs boardgame.io if needed, and returns its release."""
    installed = PEER / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (PEER / "package-lock.json").stat().st_mtime:
        command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(command, cwd=PEER, check=True, stdout=subprocess.DEVNULL)
    return str(json.loads((PEER / "node_modules/boardgame.io/package.json").read_text())["version"])
