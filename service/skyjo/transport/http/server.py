"""The HTTP listener."""

import asyncio
import socket
import ssl

from skyjo.settings import Settings
from skyjo.transport.http.connection import ARRIVAL_SECONDS, STALL_SECONDS, Application, Connection, connection_factory

_BACKLOG = 2048


class HttpServer:
    def __init__(self, app: Application, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._connections: set[Connection] = set()

    def bind(self) -> int:
        """Returns the port. Raises `OSError` if it cannot be had."""
        self._socket = listening_socket(self._settings.host, self._settings.http_port)
        return int(self._socket.getsockname()[1])

    async def start(self) -> None:
        tls = _tls_context(self._settings)
        self._listener = await asyncio.get_running_loop().create_server(
            connection_factory(self._app, self._connections),
            sock=self._socket,
            backlog=_BACKLOG,
            ssl=tls,
            ssl_handshake_timeout=ARRIVAL_SECONDS if tls else None,
        )

    async def stop(self, grace_seconds: float) -> None:
        self._listener.close()
        for connection in list(self._connections):
            connection.shut_down()
        if self._connections:
            await asyncio.wait([connection.closed for connection in self._connections], timeout=grace_seconds)
        for connection in list(self._connections):  # those left are slow to send or to read
            connection.abort()


def listening_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::")
    # Its connections inherit this. Without it, a watcher whose network is gone stays connected for some 15 minutes.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    return listener


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(settings.tls_cert, settings.tls_key)
    return context
