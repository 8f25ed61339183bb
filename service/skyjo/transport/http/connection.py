"""One connection. uvicorn's protocol waits for ever and keeps all that it is sent, so this one adds the limits."""

import asyncio
from types import SimpleNamespace
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from skyjo.engine import Invalid
from skyjo.games.errors import Reason, Refusal, as_refusal
from skyjo.transport.http.exchange import CLOSE, JSON, NO_SNIFF, error_json
from skyjo.transport.statuses import STATUSES

MAX_HEAD_BYTES = 32 * 1024
MAX_HEADERS = 100
MAX_PIPELINED = 16
ARRIVAL_SECONDS = 10  # for a whole request, from its first byte
STALL_SECONDS = 60  # for a client to take what was written to it
LINGER_SECONDS = 5

# The limits are checked between pieces. A move is one piece.
_PIECE_BYTES = 2048


class Connection(HttpToolsProtocol):
    _is_arriving = False  # a request has begun, and is not whole yet
    _is_in_body = False
    _head_bytes = 0  # since the last byte of a body, so trailers count too
    _is_deaf = False
    _last_words = b""
    _answering: RequestResponseCycle | None = None
    _deadline: asyncio.TimerHandle | None = None
    _stall: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(ARRIVAL_SECONDS, self.timeout_keep_alive_handler)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in self._deadline, self._stall, self.timeout_keep_alive_task:
            if timer is not None:
                timer.cancel()
        if self._answering is not None:  # uvicorn tells only the last of pipelined requests
            _disconnect(self._answering)

    def data_received(self, data: bytes) -> None:
        if self._is_deaf:
            return
        for start in range(0, len(data), _PIECE_BYTES):
            self._parse(data[start : start + _PIECE_BYTES])
            if self._is_deaf:
                return
        if self._is_arriving and self._deadline is None:
            self._deadline = self.loop.call_later(ARRIVAL_SECONDS, self._refuse, _too_slow())
        if self._is_in_body:  # its answer may come first, and end the connection
            gentle = SimpleNamespace(
                write=self.transport.write, is_closing=self.transport.is_closing, close=self._linger
            )
            self.cycle.transport = cast(asyncio.Transport, gentle)

    def _parse(self, piece: bytes) -> None:
        self._head_bytes += len(piece)
        while piece:
            try:
                self.parser.feed_data(piece)
                piece = b""
            except httptools.HttpParserUpgrade as upgrade:
                piece = self._decline_upgrade() + piece[upgrade.args[0] :]
            except httptools.HttpParserError as error:
                self._refuse(_not_http(error, piece))
                return
        if self._head_bytes >= MAX_HEAD_BYTES or len(self.headers or ()) > MAX_HEADERS:
            self._refuse(_head_too_large())
        elif len(self.pipeline) > MAX_PIPELINED:
            self._stop_reading()

    def _decline_upgrade(self) -> bytes:
        """The head without its `Upgrade`, to be parsed again, since httptools skips the body of such a request."""
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return b"\r\n".join([*lines, b"\r\n"])

    def on_message_begin(self) -> None:
        self._unset_keepalive_if_required()
        self._is_arriving = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if len(self.headers) > MAX_HEADERS:
            raise _head_too_large()
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.headers = []  # or trailers would pass for headers
            self._is_in_body = True
            self._head_bytes = 0
        elif self.parser.get_method() == b"CONNECT":
            raise _bad_request("is meant for a proxy, and this server is none.")

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._is_in_body:
            self._is_arriving = self._is_in_body = False
            if self._deadline is not None:
                self._deadline.cancel()
                self._deadline = None
            super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._unset_keepalive_if_required()
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        if self._is_deaf and not self.pipeline:
            self._linger()
        else:
            super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stall = self.loop.call_later(STALL_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall is not None:
            self._stall.cancel()

    def _refuse(self, refusal: Refusal) -> None:
        """Answers the request that is arriving, if the application has not, after those before it."""
        if not (self._is_in_body and self.cycle.response_started):
            self._last_words = _answer(refusal)
        self._stop_reading()

    def _stop_reading(self) -> None:
        """Drops the request that is arriving and all after it. The connection ends once the others are answered."""
        self._is_deaf = True
        if self._is_in_body and self.pipeline:
            self.pipeline.popleft()
        elif self._is_in_body:
            _disconnect(self.cycle)
            self.cycle.response_complete = True
        if self._answering is None or self._answering.response_complete:
            self._linger()

    def _linger(self) -> None:
        """Closing while the client still sends would reset the connection, and the answer could be lost with it."""
        self._is_deaf = True
        self.pipeline.clear()
        if self.transport.is_closing():
            return
        if self._last_words:
            self.transport.write(self._last_words)
            self._last_words = b""
        if self.transport.can_write_eof():
            self.transport.write_eof()
        self.flow.resume_reading()
        if self._deadline is not None:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(LINGER_SECONDS, self.transport.abort)


def _disconnect(cycle: RequestResponseCycle) -> None:
    cycle.disconnected = True
    cycle.waiting_for_100_continue = False
    cycle.message_event.set()


def _answer(refusal: Refusal) -> bytes:
    body = error_json(refusal)
    headers = (*JSON, NO_SNIFF, CLOSE, (b"content-length", b"%d" % len(body)))
    head = b"".join(b"%b: %b\r\n" % header for header in headers)
    return b"%b%b\r\n%b" % (STATUS_LINE[STATUSES[refusal.reason].http], head, body)


def _bad_request(message: str) -> Refusal:
    return as_refusal(Invalid("request", message))


def _head_too_large() -> Refusal:
    message = f"A request may have up to {MAX_HEADERS} headers, of up to {MAX_HEAD_BYTES} bytes with its URL."
    return Refusal(Reason.REQUEST_TOO_LARGE, message)


def _too_slow() -> Refusal:
    message = f"The request was not whole after {ARRIVAL_SECONDS} s. Check its Content-Length, and send it again."
    return Refusal(Reason.REQUEST_TOO_SLOW, message)


def _not_http(error: httptools.HttpParserError, piece: bytes) -> Refusal:
    if isinstance(error.__context__, Refusal):
        return error.__context__
    if piece.startswith(b"PRI * HTTP/2"):
        return _bad_request("is HTTP/2, and this port speaks HTTP/1.1. gRPC has a port of its own.")
    if piece.startswith(b"\x16\x03"):
        return _bad_request("is TLS, and this port speaks plain HTTP. Use http://.")
    if isinstance(error, httptools.HttpParserCallbackError | httptools.HttpParserInvalidURLError):
        return _bad_request("has a URL that is not valid. Percent-encode spaces and whatever is not ASCII.")
    return _bad_request(f"is not valid HTTP/1.1: {error}.")
