"""The TypeScript client behind the interface of the blocking Python one, so that both take the same tests.

clients/typescript/test/bridge.ts fetches commands from here, and posts what came of them.
"""

import base64
import itertools
import json
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import grpc
from google.protobuf.message import Message
from playwright.sync_api import sync_playwright
from skyjo_client import SkyjoError, v1

from scripts.tools import Source, tool
from tests.support.processes import environment
from tests.support.waiting import WAIT_SECONDS

PACKAGE = Path(__file__).parents[2] / "clients" / "typescript"
WITH_WEBSOCKET = {"NODE_OPTIONS": "--experimental-websocket --no-warnings"}  # Node 20 has it only on request


class Thrown(ValueError):
    """Anything but a SkyjoError."""


def bundle(source, platform, folder=PACKAGE):
    """For a browser, this fails if anything imports a module of Node's."""
    esbuild = [
        PACKAGE / "node_modules/.bin/esbuild",
        "--bundle",
        "--format=esm",
        "--loader=ts",
        f"--platform={platform}",
    ]
    return subprocess.run(esbuild, input=source.encode(), cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def program(name):
    """A file of the package's test folder, ready for Node."""
    return bundle((PACKAGE / "test" / name).read_text(), "node", PACKAGE / "test")


@contextmanager
def node(script, **variables):
    """Yields the process, and kills it if it is still running at the end."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", "--input-type=module"], env=environment(**variables), **pipes) as process:
        process.stdin.write(script)
        process.stdin.close()
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium", Source(debian="chromium")))


@contextmanager
def web_server(get, post=None):
    """Yields its URL. `get(path)` returns a page or other bytes."""

    class Handler(BaseHTTPRequestHandler):
        # A connection and a thread for each command would take most of a test's time.
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self):
            self.answer(get(self.path))

        def do_POST(self):
            post(self.path, self.rfile.read(int(self.headers["content-length"])))
            self.answer(b"")

        def answer(self, content):
            self.send_response(200)
            self.send_header("content-type", "text/javascript" if self.path.endswith(".js") else "text/html")
            self.send_header("content-length", len(content))
            self.send_header("cache-control", "no-store")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Bridge:
    def __init__(self):
        self._commands = queue.SimpleQueue()
        self._answers = {}
        self._ids = itertools.count()
        self._files = {"/": b'<script type="module" src="bridge.js"></script>'}

    @contextmanager
    def in_node(self, entry, **variables):
        with self._serving(entry, "node") as script, node(script, **variables):
            yield self

    @contextmanager
    def in_chromium(self):
        with self._serving("browser", "browser") as self._files["/bridge.js"], chromium() as browser:
            browser.new_page().goto(self.url)
            yield self

    @contextmanager
    def _serving(self, entry, platform):
        with web_server(self._get, self._post) as self.url:
            imports = f'import {{ connect }} from "./src/{entry}.js"; import {{ obey }} from "./test/bridge.js";'
            yield bundle(f'{imports} void obey("{self.url}", connect);', platform)

    def _get(self, path):
        return self._commands.get() if path == "/command" else self._files.get(path, b"")

    def _post(self, path, body):
        self._answers.pop(int(path[1:])).set_result(json.loads(body))

    def send(self, target, method, *values):
        command = {"id": next(self._ids), "target": target, "method": method, "values": values}
        future = self._answers[command["id"]] = Future()
        self._commands.put(json.dumps(command, default=encode).encode())
        return future

    def invoke(self, target, method, *values):
        """Returns a message, None, or the number of an object that stays on the other side."""
        match self.send(target, method, *values).result(4 * WAIT_SECONDS):
            case {"refused": {"status": status, "message": message, "reason": reason, "metadata": metadata} as error}:
                retry_after = error["retryAfterMs"] / 1000 if "retryAfterMs" in error else None
                raise SkyjoError(grpc.StatusCode[status], message, reason, metadata, retry_after)
            case {"thrown": name, "message": message}:
                raise Thrown(name, message)
            case {"value": {"type": name, "bytes": content}}:
                return getattr(v1, name.removeprefix("skyjo.v1.")).FromString(base64.b64decode(content))
            case {"value": {"object": number}}:
                return number

    def connect(self, address, credential=None, *, ca=None, timeout=None, attempt_timeout=None, session=None):
        options = {"credential": credential, "ca": ca and ca.decode(), "session": session}
        options |= {
            "timeoutMs": timeout and min(timeout * 1000, sys.float_info.max),  # JSON has no infinity
            "attemptTimeoutMs": attempt_timeout and attempt_timeout * 1000,
        }
        return RemoteClient(self, self.invoke(0, "connect", address, options))


def encode(message: Message):
    return {"type": message.DESCRIPTOR.full_name, "bytes": base64.b64encode(message.SerializeToString()).decode()}


def camel(name):
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


class Remote:
    def __init__(self, bridge, number):
        self._bridge = bridge
        self._number = number

    def call(self, method, *values):
        """Passes the values on unchanged."""
        result = self._bridge.invoke(self._number, method, *values)
        return RemoteWatch(self._bridge, result, None) if method.startswith("watch") else result

    def _invoke(self, name, *values, **options):
        options = {camel(option): value for option, value in options.items()}
        if not name.startswith(("watch", "turns")):
            return self._bridge.invoke(self._number, camel(name), *values, options)
        controller = self._bridge.invoke(0, "newController")
        options["signal"] = {"signalOf": controller}
        return RemoteWatch(self._bridge, self._bridge.invoke(self._number, camel(name), *values, options), controller)


class RemoteClient(Remote):
    def seat(self, *ids):
        return RemoteSeat(self._bridge, self._bridge.invoke(self._number, "seat", *ids))

    def close(self):
        self._invoke("close")

    def __getattr__(self, name):
        request = getattr(v1, f"{name.title().replace('_', '')}Request")
        return lambda **fields: self._invoke(name, request(**fields))


class RemoteSeat(Remote):
    def __getattr__(self, name):
        return lambda *values, **options: self._invoke(name, *values, **options)


class RemoteWatch(Remote):
    def __init__(self, bridge, number, controller):
        super().__init__(bridge, number)
        self._controller = controller

    def cancel(self):
        self._bridge.invoke(self._controller, "abort")

    def __iter__(self):
        try:
            while (item := self._bridge.invoke(self._number, "next")) is not None:
                try:
                    yield item
                except GeneratorExit:
                    self._bridge.send(self._number, "return")  # no waiting: the garbage collector may be calling
                    raise
        except Thrown as error:
            if error.args[0] != "AbortError":
                raise
