"""Faults at the level of HTTP/2 between a client and a real server, also for tests that are not written in Python.

For those, `POST /open` answers with the address of a new line to the server, and `POST /<address>/<action>` calls
that method of the `Line`.
"""

import socket
import sys
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.processes import API_KEY, Replica
from tests.support.waiting import wait_until

PREFACE_BYTES = 24
DATA, HEADERS, RST_STREAM, GOAWAY = 0, 1, 3, 7
END_STREAM = 1
CANCEL = 8
NO_LAST_STREAM = bytes.fromhex("7fffffff")  # in a GOAWAY that only announces the real one


def patched_replica(patch):
    return Replica(skyjo=(sys.executable, "-c", f"{patch}\nfrom skyjo.cli import main\nmain()"))


def aging_replica():
    """It sends GOAWAY on a connection after a second, not after five minutes."""
    return patched_replica("from skyjo.transport.grpc.server import *; OPTIONS['grpc.max_connection_age_ms'] = 1000")


class Line:
    """A proxy that reads HTTP/2 frames, so that a fault can strike exactly when the server has answered."""

    def __init__(self, server):
        self._server = server
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = [self._listener]
        self._silent = set()
        self._young = set()
        self._streams = set()
        self._stalled = set()
        self._is_deaf = False
        self._refuses = False
        self._calls = 0
        self._fate_of_reply = None
        self._second_call = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def calls(self):
        return self._calls

    def lose_reply(self):
        """The connection closes in place of the next reply."""
        self._fate_of_reply = "lost"

    def reset_reply(self):
        """The stream is reset in place of the next reply, as a proxy does that has lost the server."""
        self._fate_of_reply = "reset"

    def end_reply(self):
        """The stream ends with no status in place of the next reply, as HAProxy ends that of a dead server.

        Like HAProxy, it then resets a stream on which the client is still sending.
        """
        self._fate_of_reply = "ended"

    def grow_old(self):
        """Returns once the server has sent GOAWAY on every connection."""
        wait_until(lambda: not self._young)

    def delay_reply(self):
        """The next reply waits until its call has come a second time."""
        self._second_call = self._calls + 2
        self._fate_of_reply = "late"

    def go_silent(self):
        """The connections that are open stay open, and carry nothing any more."""
        self._silent.update(self._sockets)

    def go_deaf(self):
        """No call reaches the server any more."""
        self._is_deaf = True

    def stall_streams(self):
        """The open streams get no more answers, though pings and new streams do, as behind a proxy of a hung server."""
        self._stalled.update(self._streams)

    def refuse(self):
        """New connections are closed at once."""
        self._refuses = True

    def cut(self):
        hang_up(*self._sockets[1:])

    def close(self):
        hang_up(*self._sockets)
        for each in self._sockets:
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._sockets.append(client)
                try:
                    server = self._connect()
                except OSError:
                    hang_up(client)
                    continue
                self._sockets.append(server)
                ended = set()  # the streams on which the client has sent all
                for route in (client, server, self._requests), (server, client, self._replies):
                    threading.Thread(target=self._carry, args=(*route, ended), daemon=True).start()

    def _connect(self):
        if self._refuses:
            raise ConnectionRefusedError
        host, port = self._server.grpc.split(":")
        return socket.create_connection((host, int(port)))

    def _carry(self, source, sink, passing, ended):
        with suppress(OSError), source.makefile("rb") as stream:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for frame in passing(stream, ended):
                if source not in self._silent:
                    sink.sendall(frame)
        if source not in self._silent:
            hang_up(source, sink)

    def _requests(self, stream, ended):
        yield stream.read(PREFACE_BYTES)
        for kind, frame in frames(stream):
            if kind == HEADERS:
                self._calls += 1
            if kind == DATA and frame[4] & END_STREAM:
                ended.add(frame[5:9])
            if not (self._is_deaf and kind in (HEADERS, DATA, RST_STREAM)):
                yield frame

    def _replies(self, stream, ended):
        self._young.add(stream)
        for kind, frame in frames(stream):
            if kind == HEADERS:
                self._streams.add((stream, frame[5:9]))
            if kind == DATA and (stream, frame[5:9]) in self._stalled:
                continue
            if kind == GOAWAY and frame[9:13] != NO_LAST_STREAM:
                self._young.discard(stream)
            if kind == DATA:
                fate, self._fate_of_reply = self._fate_of_reply, None
                if fate == "lost":
                    return
                if fate == "reset":
                    frame = bytes([0, 0, 4, RST_STREAM, 0, *frame[5:9], 0, 0, 0, 0])
                if fate == "ended":
                    frame = bytes([0, 0, 0, DATA, END_STREAM, *frame[5:9]])
                    if frame[5:9] not in ended:
                        frame += bytes([0, 0, 4, RST_STREAM, 0, *frame[5:9], 0, 0, 0, CANCEL])
                if fate == "late":
                    wait_until(lambda: self._calls >= self._second_call)
            yield frame


def frames(stream):
    while len(header := stream.read(9)) == 9:
        yield header[3], header + stream.read(int.from_bytes(header[:3]))


def hang_up(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


@contextmanager
def remote_control():
    """Yields the environment variables that the tests need."""
    lines = {}

    def open_line():
        line = stack.enter_context(closing(Line(server)))
        lines[line.address] = line
        return line.address

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            address, _, action = self.path[1:].rpartition("/")
            answer = getattr(lines[address], action)() if address else open_line()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(str(answer).encode())

        def log_message(self, *_):
            pass

    with ExitStack() as stack:
        server = stack.enter_context(Replica())
        control = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=control.serve_forever, daemon=True).start()
        stack.callback(control.shutdown)
        yield {"REMOTE_CONTROL": f"http://127.0.0.1:{control.server_port}", "SKYJO_API_KEY": API_KEY}
