"""Real Redis and real `skyjo serve` processes, on loopback. Each is a context manager that ends what it started."""

import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from scripts.tools import tool
from tests.support.waiting import WAIT_SECONDS, wait_until

API_KEY = "a-key-for-the-tests-only"
READ_KEY = "a-read-only-key-for-the-tests"

_reservations = []


def free_port():
    """Below the range that the kernel hands out, so that no connection takes it while its server restarts.

    The UDP port of the same number is held for a while, so that no other test takes it before its server listens.
    """
    while True:
        address = "127.0.0.1", random.SystemRandom().randrange(10_000, 32_000)
        _reservations.append(socket.socket(type=socket.SOCK_DGRAM))
        if len(_reservations) > 100:
            _reservations.pop(0).close()
        with socket.socket() as probe, suppress(OSError):
            _reservations[-1].bind(address)
            # A process that another thread is starting briefly holds a copy of the probe, and must not block the port.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
            return address[1]


def environment(**variables):
    """This process's, without the settings of the tests and of whoever runs them."""
    own = "SKYJO_", "OTEL_", "GRPC_ENABLE_FORK_SUPPORT"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    return inherited | {name: str(value) for name, value in variables.items()}


@contextmanager
def as_background_job():
    """What is started here inherits an ignored SIGINT, as after `&` in a script."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


class Process:
    def __init__(self, command, env=None):
        self._folder = tempfile.TemporaryDirectory(prefix="skyjo-test-")
        self.folder = Path(self._folder.name)
        self.command = command
        self.env = env
        self.popen = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    @property
    def pid(self):
        return self.popen.pid

    @property
    def output(self):
        """Standard output and standard error, of every run so far."""
        return (self.folder / "output").read_text(errors="replace")

    def start(self):
        """Also after `kill` or `terminate`: it comes back on the same ports, in the same folder."""
        with (self.folder / "output").open("ab") as output:
            self._earlier_output = len(self.output)
            self.popen = subprocess.Popen(
                list(map(str, self.command)), cwd=self.folder, env=self.env, stdout=output, stderr=output
            )
        wait_until(lambda: self.popen.poll() is not None or self.is_ready(), timeout=2 * WAIT_SECONDS)
        assert self.popen.poll() is None, self.output
        return self

    def is_ready(self):
        raise NotImplementedError

    def kill(self):
        if self.popen is not None:
            self.popen.kill()
            self.popen.wait()

    def terminate(self):
        """Sends SIGTERM and returns the exit code."""
        self.popen.terminate()
        return self.popen.wait(WAIT_SECONDS)

    def freeze(self):
        self.popen.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.popen.send_signal(signal.SIGCONT)


class RedisServer(Process):
    """With the append-only file, as the default durability needs it. A later `"--appendonly", "no"` wins."""

    def __init__(self, *options, program="redis-server"):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        options = "--save", "", "--appendonly", "yes", *options
        super().__init__([tool(program), "--port", self.port, "--bind", "127.0.0.1", *options])

    def is_ready(self):
        return "Ready to accept connections" in self.output[self._earlier_output :]

    def client(self, **options):
        return redis.Redis("127.0.0.1", self.port, **options)


class Replica(Process):
    """`skyjo serve`, on SQLite unless told otherwise. `Replica(store=url)` sets SKYJO_STORE, and so on."""

    def __init__(self, *flags, skyjo=(sys.executable, "-m", "skyjo"), env=None, **settings):
        settings = {"grpc_port": free_port(), "http_port": free_port(), "api_keys": API_KEY} | settings
        variables = {f"SKYJO_{name.upper()}": value for name, value in settings.items() if value is not None}
        # Importing aiohttp reads the system's certificates twice, which takes a tenth of a start. No test needs them.
        variables["SSL_CERT_FILE"] = os.devnull
        super().__init__([*skyjo, "serve", *flags], environment(**variables | (env or {})))

    def is_ready(self):
        greeting = re.search(r"gRPC +(\S+)\n +HTTP +(\S+)", self.output[self._earlier_output :])
        if greeting:
            self.grpc, self.http = greeting.groups()  # host:port, and a URL
        return bool(greeting)
