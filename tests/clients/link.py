"""A TCP link to a server on loopback that fails on request, whichever protocol it carries."""

import socket
import threading
from contextlib import suppress


class Link:
    def __init__(self, server_address):
        scheme, slashes, host_and_port = server_address.rpartition("//")
        self._server = "127.0.0.1", int(host_and_port.rpartition(":")[2])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"{scheme}{slashes}127.0.0.1:{self._listener.getsockname()[1]}"
        self.lost_replies = 0
        self.connections = 0
        self._sockets = []
        self._silent = set()
        self._doomed = None

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _hang_up(self._listener, *self._sockets)
        for each in self._listener, *self._sockets:
            each.close()

    def lose_reply(self, holding, *, silently=False):
        """The next reply with this text in it never arrives. Its connection closes, or just goes dead."""
        self._doomed = holding.encode(), silently

    def cut(self):
        _hang_up(*self._sockets)

    def go_silent(self):
        """The connections that are open stay open, and carry nothing any more."""
        self._silent.update(self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = socket.create_connection(self._server)
                except OSError:
                    client.close()
                    continue
                self._sockets += client, server
                self.connections += 1
                for route in (client, server, False), (server, client, True):
                    threading.Thread(target=self._carry, args=route, daemon=True).start()

    def _carry(self, source, sink, is_reply):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if is_reply and (doomed := self._doomed) and doomed[0] in data:
                    self._doomed = None
                    self.lost_replies += 1
                    if not doomed[1]:
                        break
                    self._silent.update((source, sink))
                if source not in self._silent:
                    sink.sendall(data)
        if source not in self._silent:
            _hang_up(source, sink)


def _hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
