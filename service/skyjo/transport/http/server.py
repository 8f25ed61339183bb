"""The HTTP listener."""

import asyncio
import contextlib
import socket
from collections.abc import Generator

import uvicorn

from skyjo.settings import Settings
from skyjo.transport.gate import Gate
from skyjo.transport.http.app import App
from skyjo.transport.http.connection import Connection


class _Uvicorn(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Generator[None]:
        """Leaves SIGTERM to the process, which has an order in which to stop."""
        yield


class HttpServer:
    def __init__(self, gate: Gate, settings: Settings) -> None:
        self._settings = settings
        self._config = uvicorn.Config(
            App(gate, settings),
            interface="asgi3",
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,  # a URL can hold a token
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than proxies usually keep an idle connection
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
        )
        self._server = _Uvicorn(self._config)
        self._sockets: list[socket.socket] = []
        self._task: asyncio.Task[None] | None = None

    def bind(self) -> int:
        """Returns the port. Raises `OSError` if it cannot be had."""
        listener = listening_socket(self._settings.host, self._settings.http_port)
        self._sockets.append(listener)
        return int(listener.getsockname()[1])

    async def start(self) -> None:
        self._config.load()
        self._task = asyncio.create_task(self._server.serve(self._sockets))

    async def stop(self, grace_seconds: int) -> None:
        self._config.timeout_graceful_shutdown = grace_seconds + 1
        self._server.should_exit = True
        if self._task is not None:
            await asyncio.wait([self._task], timeout=grace_seconds)
            # Those left are slow to send or to read. uvicorn would cancel their calls and log each as a bug.
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await self._task


def listening_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
