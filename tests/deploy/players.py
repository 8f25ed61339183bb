"""One small program on each client, to run side by side.

A player takes an address and a game's id, and waits for ever through outages. It watches that game from its start, and
the results. For each game's id on its standard input, it reveals ana's first card there. It prints what happens:
`event <version>`, `result <game id>`, `moved <version>`, `reconnecting` and `reconnected`. With `--session` as
its last argument, it uses its client's option `session`.
"""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.clients.builds import go_program, java_program
from tests.clients.javascript import PACKAGE, bundle
from tests.deploy.programs import ROOT
from tests.support.processes import API_KEY, environment
from tests.support.waiting import WAIT_SECONDS, wait_until

STARTING_SECONDS = 3 * WAIT_SECONDS  # a dozen programs start at once, beside other tests


def build_players(folder, page_url):
    """The command, the transport and the flags of each, by name."""
    python = Path(__file__).with_name("player.py")
    node = folder / "player.mjs"
    with ThreadPoolExecutor() as pool:
        go, java = pool.submit(go_program, "player", folder), pool.submit(java_program, "DeployPlayer", folder)
        node.write_bytes(bundle((PACKAGE / "test/player.ts").read_text(), "node", PACKAGE / "test"))
    browser = sys.executable, "-m", "tests.deploy.browser_player", page_url
    over_grpc = {
        "Python": [sys.executable, python, "blocking"],
        "Python with asyncio": [sys.executable, python, "asyncio"],
        "TypeScript over gRPC": ["node", node],
        "Go": go.result(),
        "Java": java.result(),
    }
    return {
        **{name: (command, "grpc") for name, command in over_grpc.items()},
        **{f"{name}, in a session": (command, "grpc", "--session") for name, command in over_grpc.items()},
        "TypeScript over HTTP": (["node", node], "http"),
        "TypeScript over a WebSocket": (browser, "http", "--session"),
    }


@contextmanager
def start_players(commands, server, game_id):
    with ExitStack() as stack:
        yield [
            stack.enter_context(Player(name, [*command, getattr(server, transport), game_id, *flags]))
            for name, (command, transport, *flags) in commands.items()
        ]


class Player:
    def __init__(self, name, command):
        self.name = name
        self.has_session = command[-1] == "--session"
        self._lines = []
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, cwd=ROOT, env=environment(SKYJO_API_KEY=API_KEY), text=True, **pipes)
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self._process.kill()
        self._reader.join()
        self._process.__exit__(*details)

    def _read(self):
        for line in self._process.stdout:
            self._lines.append(line.strip().partition(" "))

    def move_in(self, game_id):
        print(game_id, file=self._process.stdin, flush=True)

    def said(self, word):
        """The rest of each line that starts with the word."""
        assert self._process.poll() is None, f"{self.name} has failed"
        return [rest for first, _, rest in self._lines if first == word]

    def wait_for(self, word, count, among=None, timeout=WAIT_SECONDS):
        def lines():
            return [rest for rest in self.said(word) if among is None or rest in among]

        with suppress(AssertionError):
            wait_until(lambda: len(lines()) >= count, timeout)
        assert len(lines()) >= count, f"{self.name} printed {self._lines}"
        return lines()
