"""The HTTP listener."""

import asyncio
import socket
import ssl

from skyjo import timing
from skyjo.settings import Settings
from skyjo.transport.http.connection import STALL_LIMIT, Application, HttpConnection, connection_factory
from skyjo.transport.limits import ARRIVAL_LIMIT
from skyjo.units import SECOND

_BACKLOG = 2048


class HttpServer:
    """Takes connections, and hands their requests to the application."""

    def __init__(self, app: Application, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._connections: set[HttpConnection] = set()

    def bind(self) -> int:
        """Takes the port, and returns its number. Raises `OSError` if it cannot be had."""
        self._socket = listening_socket(self._settings.host, self._settings.http_port)
        return int(self._socket.getsockname()[1])

    async def start(self) -> None:
        """Begins to take connections."""
        tls = _tls_context(self._settings)
        self._listener = await asyncio.get_running_loop().create_server(
            connection_factory(self._app, self._connections),
            sock=self._socket,
            backlog=_BACKLOG,
            ssl=tls,
            ssl_handshake_timeout=ARRIVAL_LIMIT / SECOND if tls else None,
        )

    async def stop(self, grace: float) -> None:
        """Takes no more connections, and gives the requests in flight this long."""
        self._listener.close()
        for connection in list(self._connections):
            connection.close_when_answered()
        if self._connections:
            await timing.wait_at_most(grace, asyncio.wait([connection.closed for connection in self._connections]))
        for connection in list(self._connections):  # Those that are left are slow to send or to read.
            connection.abort()


def listening_socket(host: str, port: int) -> socket.socket:
    """A socket that listens on an address, and for `::` on IPv4 too."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::")
    # Its connections inherit this. Without it, a watcher whose network is gone stays connected for some 15 minutes.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_LIMIT)
    return listener


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(settings.tls_cert, settings.tls_key)
    return context
