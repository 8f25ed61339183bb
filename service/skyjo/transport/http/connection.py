"""One connection: an asyncio protocol between the socket and aiohttp, which adds the limits that aiohttp lacks."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import cast

from aiohttp import web
from aiohttp.http_exceptions import InvalidURLError

from skyjo.model.refusals import Reason, Refusal, as_refusal
from skyjo.transport.http.exchange import Exchange, PendingBody, refusal_response
from skyjo.transport.http.framing import MAX_HEAD_BYTES, MAX_HEADERS, Body, Head, bad_request, bad_url, read_requests
from skyjo.transport.http.transport_proxy import TransportProxy

MAX_PIPELINED = 16
ARRIVAL_SECONDS = 10  # for a new connection's first byte, and from a request's first byte to its last
IDLE_SECONDS = 75  # longer than proxies usually keep an idle connection
STALL_SECONDS = 60  # for a client to take what was written to it
LINGER_SECONDS = 5
PROBE_SECONDS = 0.1  # how often to ask whether a client that has ended its sending still waits

# Takes the place of a head that was refused, so that aiohttp sends the refusal after the answers before it.
_PLACEHOLDER = b"GET / HTTP/1.1\r\nhost:\r\n\r\n"

Application = Callable[[Exchange], Awaitable[web.StreamResponse]]
_Respond = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


def connection_factory(app: Application, registry: set["Connection"]) -> Callable[[], "Connection"]:
    """Each connection is in `registry` for as long as it is open."""
    manager = web.Server(lambda request: cast(_Handler, request.protocol).respond(request))
    return lambda: Connection(app, manager, registry)


class Connection(asyncio.Protocol):
    def __init__(self, app: Application, manager: web.Server, registry: set["Connection"]) -> None:
        self._app = app
        self._manager = manager
        self._registry = registry
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self.hung_up: asyncio.Future[None] = self._loop.create_future()  # also by closing only its sending side
        self.is_answer_optional = False  # while working on an answer that has no use once the client has gone
        self._unread = bytearray()
        self._parts = read_requests(self._unread)
        self._unanswered: deque[PendingBody] = deque()  # one for each head that aiohttp was given, in order
        self._arriving_body: PendingBody | None = None
        self._must_be_served = 0  # of the unanswered, up to the last that may have side effects
        self._pending_error: Refusal | None = None  # the answer to the placeholder
        self._reading_stopped = self._server_is_stopping = self._is_upgraded = False
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._registry.add(self)
        self._start_timer("silence", ARRIVAL_SECONDS, self._transport.close)
        self._http = _Handler(self._manager, self._respond, self._stop_reading)
        self._proxy = TransportProxy(self._transport, self._close)
        self._http.connection_made(cast(asyncio.Transport, self._proxy))

    def connection_lost(self, exc: Exception | None) -> None:
        self._registry.discard(self)
        self._cancel_timers(*self._timers)
        if self._arriving_body is not None:
            self._arriving_body.cancel()
        for future in self.hung_up, self.closed:
            if not future.done():
                future.set_result(None)
        self._http.connection_lost(exc)
        # These refer back to this connection, and a cycle would wait for the garbage collector.
        del self._http, self._proxy

    def eof_received(self) -> bool:
        """True keeps the connection open, for a client that ends its sending and then waits, as `nc -N` does."""
        if not self.hung_up.done():
            self.hung_up.set_result(None)
        is_waiting = bool(self._unanswered or self._pending_error) and "linger" not in self._timers
        if not is_waiting or not self._transport.can_write_eof() or self._is_arriving or self._is_upgraded:
            return False
        self._start_timer("probe", PROBE_SECONDS, self._probe)
        return True

    def pause_writing(self) -> None:
        self._http.pause_writing()
        self._start_timer("stall", STALL_SECONDS, self.abort)

    def resume_writing(self) -> None:
        self._http.resume_writing()
        self._cancel_timers("stall")

    def data_received(self, data: bytes) -> None:
        if self._is_upgraded:
            self._http.data_received(data)
        elif not self._reading_stopped:
            self._unread += data
            try:
                while not self._reading_stopped and (part := next(self._parts)) is not None:
                    self._pass_on(part)
            except Refusal as refusal:
                self._refuse(refusal)
            if self._is_arriving:
                self._http.keep_alive(True)  # stops aiohttp's timer for idle connections, until its next answer
                self._cancel_timers("silence")
                self._start_timer("arrival", ARRIVAL_SECONDS, lambda: self._refuse(_too_slow()))

    def shut_down(self) -> None:
        """Closes the connection now if it is idle, or else once the requests that it has are answered."""
        self._server_is_stopping = True
        if not self._unanswered:
            self._transport.close()

    def abort(self) -> None:
        self._transport.abort()

    def upgrade(self) -> None:
        """From now on the bytes are a WebSocket's, and go to aiohttp as they are."""
        self._is_upgraded = True
        self._cancel_timers("arrival")
        self._http.data_received(bytes(self._unread))

    @property
    def _is_arriving(self) -> bool:
        return bool(self._unread) or self._arriving_body is not None

    def _pass_on(self, part: Head | Body) -> None:
        """Part by part, since aiohttp drops the valid requests that it is given together with an invalid one."""
        if isinstance(part, Head):
            self._arriving_body = self._loop.create_future()
            self._unanswered.append(self._arriving_body)
            if not part.content.startswith((b"GET ", b"HEAD ")):
                self._must_be_served = len(self._unanswered)
            self._http.data_received(part.content)
            return
        if part.framed:
            self._http.data_received(part.framed)
        self._end_body(part.content)
        self._cancel_timers("silence", "arrival")
        if len(self._unanswered) > 1 + MAX_PIPELINED:
            self._stop_reading()

    def _end_body(self, outcome: bytes | Refusal) -> None:
        if self._arriving_body is not None and not self._arriving_body.done():
            self._arriving_body.set_result(outcome)
        self._arriving_body = None

    def _refuse(self, refusal: Refusal) -> None:
        """Ends the request that is arriving, which is then the last."""
        if self._arriving_body is None:
            self._pending_error = refusal
            self._http.data_received(_PLACEHOLDER)
        self._end_body(refusal)
        self._stop_reading()

    def _stop_reading(self) -> None:
        self._reading_stopped = True
        self._arriving_body = None
        self._unread.clear()
        self._cancel_timers("silence", "arrival")

    async def _respond(self, request: web.BaseRequest) -> web.StreamResponse:
        if self._unanswered:
            body = self._unanswered[0]
            response = await self._app(Exchange(request, body, self))
            self._unanswered.popleft()
            self._must_be_served -= 1
            # An unread body would pass for the next request.
            is_last = not body.done() or isinstance(body.result(), Refusal)
            if not (self._unanswered or self._pending_error):
                is_last |= self._reading_stopped or self._server_is_stopping or self.hung_up.done()
        else:
            assert self._pending_error is not None
            response, is_last = refusal_response(self._pending_error), True
        if is_last:
            response.force_close()
        return response

    def _probe(self) -> None:
        """A move that is pipelined behind a read must still be made, so then the client counts as waiting."""
        self._cancel_timers("probe")
        if self._transport.is_closing():
            return
        if self.is_answer_optional and self._must_be_served <= 0 and self._proxy.has_client_gone():
            self.abort()
        else:
            self._start_timer("probe", PROBE_SECONDS, self._probe)

    def _close(self) -> None:
        """If the client may still be sending, discards that for a while first: a reset could lose it the answer."""
        may_be_sending = (self._reading_stopped or self._is_arriving) and not self.hung_up.done()
        if self._transport.is_closing() or not may_be_sending:
            self._transport.close()
            return
        self._stop_reading()
        if self._transport.can_write_eof():
            self._transport.write_eof()
        self._start_timer("linger", LINGER_SECONDS, self.abort)

    def _start_timer(self, name: str, seconds: float, action: Callable[[], None]) -> None:
        """A timer that is running keeps its time."""
        if name not in self._timers:
            self._timers[name] = self._loop.call_later(seconds, action)

    def _cancel_timers(self, *names: str) -> None:
        for name in names:
            if timer := self._timers.pop(name, None):
                timer.cancel()


class _Handler(web.RequestHandler):
    """aiohttp's protocol, with the API's error body. It logs nothing of a request, since that can hold a token."""

    def __init__(self, manager: web.Server, respond: _Respond, on_error: Callable[[], None]) -> None:
        super().__init__(
            manager,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]  # the documented way to turn it off
            auto_decompress=False,
            keepalive_timeout=IDLE_SECONDS,
            lingering_time=0,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=MAX_HEADERS + 2,  # Host and Connection may have been added
            max_line_size=MAX_HEAD_BYTES,
        )
        self.respond = respond
        self._on_error = on_error

    def handle_error(
        self, request: web.BaseRequest, status: int = 500, exc: BaseException | None = None, message: str | None = None
    ) -> web.StreamResponse:
        self._on_error()
        if isinstance(exc, InvalidURLError):
            refusal = bad_url()
        elif status == 400:
            cause = ": ".join(line.strip(" :.") for line in (message or "").splitlines()[:2] if line)
            refusal = bad_request(f"is not valid HTTP/1.1: {cause}.")
        else:
            refusal = as_refusal(exc if isinstance(exc, Exception) else TimeoutError())
        response = refusal_response(refusal)
        response.force_close()
        return response


def _too_slow() -> Refusal:
    message = f"The request was not whole after {ARRIVAL_SECONDS} s. Check its Content-Length, and send it again."
    return Refusal(Reason.REQUEST_TOO_SLOW, message)
