"""Running the TypeScript client in Node and in Chromium."""

import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.tools import Source, tool
from tests.clients.bridge import BaseBridge
from tests.support.processes import environment

PACKAGE = Path(__file__).parents[2] / "clients" / "typescript"
WITH_WEBSOCKET = {"NODE_OPTIONS": "--experimental-websocket --no-warnings"}  # Node 20 has it only on request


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
            post(self.rfile.read(int(self.headers["content-length"])))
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


class Bridge(BaseBridge):
    """A page has no standard input, so clients/typescript/test/bridge.ts fetches its commands and posts its answers."""

    def __init__(self):
        super().__init__()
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
        with web_server(self._get, self._receive) as self.url:
            imports = f'import {{ connect }} from "./src/{entry}.js"; import {{ obey }} from "./test/bridge.js";'
            yield bundle(f'{imports} void obey("{self.url}", connect);', platform)

    def _get(self, path):
        return self._commands.get() if path == "/command" else self._files.get(path, b"")
