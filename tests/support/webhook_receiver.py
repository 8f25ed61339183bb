"""A receiver of webhooks on loopback, which checks each with the `standardwebhooks` package."""

import secrets
import socket
import threading
import time
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.processes import free_port


def new_secret():
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Request(NamedTuple):
    path: str
    headers: dict  # by lower-case name
    body: bytes
    message: dict | None  # the body's JSON, or None if its signature is wrong
    time: float  # time.monotonic() when it came

    @property
    def id(self):
        return self.headers.get("webhook-id")


class Receiver:
    """`receiver = running(Receiver())`, then `Replica(**receiver.settings)`.

    `requests` has all that came, and `accepted` those that got a 2xx. Set `answer` to a function of the request that
    returns a status, or a status and headers. It has a thread of its own, so it may wait: `receiver.hang` does.
    """

    def __init__(self, answer=lambda _: 204, tls=None):
        self.answer = answer
        self.secret = new_secret()
        self.port = free_port()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/skyjo"
        self.requests, self.accepted = [], []
        self._tls = tls

    @property
    def settings(self):
        return {"webhook_url": self.url, "webhook_secrets": self.secret}

    @property
    def local_settings(self):
        """The same, for `local_server`."""
        return self.settings | {"webhook_secrets": (self.secret,)}

    def messages(self, type):
        """The `data` of those that were accepted."""
        return [each.message["data"] for each in self.accepted if each.message["type"] == type]

    def hang(self, _):
        self._is_released.wait()
        return 503

    def release(self):
        self._is_released.set()

    def __enter__(self):
        """Also after `__exit__`, on the same port."""
        self._is_released = threading.Event()
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.receiver, self._server.connections = self, []
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in self._server.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.release()

    def take(self, path, headers, body):
        try:
            message = Webhook(self.secret).verify(body, headers)
        except WebhookVerificationError:
            message = None
        request = Request(path, headers, body, message, time.monotonic())
        answer_to = self.answer  # read first: a test that has seen the request may set the next answer
        self.requests.append(request)
        answer = answer_to(request) if message else 401
        status, headers = (answer, {}) if isinstance(answer, int) else answer
        if 200 <= status < 300:
            self.accepted.append(request)
        return status, headers


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.server.connections.append(self.connection)
        with suppress(OSError):  # its sender has gone
            super().handle()

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        status, headers = self.server.receiver.take(self.path, headers, body)
        self.send_response(status)
        for name, value in ({"content-length": 0} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_POST  # what a redirect that was followed would be

    def log_message(self, *_):
        pass
