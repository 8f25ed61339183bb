"""What every call passes, over any transport: limits, credential, request check, access, handler and metrics."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import cache
from typing import Any

from google.protobuf.message import Message
from prometheus_client import Counter, Histogram

from skyjo.api.access import Grant, authorize
from skyjo.api.calls import CALLS
from skyjo.api.service import Service
from skyjo.messages.updates import Answer
from skyjo.model.credentials import Caller, Credentials
from skyjo.model.refusals import Reason, Refusal, as_refusal
from skyjo.settings import Settings
from skyjo.telemetry import metrics
from skyjo.telemetry.traces import Traces
from skyjo.transport.deadlines import Deadlines
from skyjo.transport.limits import (
    CallsInFlight,
    FailedCredentialLimiter,
    Majority,
    RefusalSpacer,
    TokenRateLimiter,
    overloaded,
)
from skyjo.transport.methods import OPEN_SESSION, Method
from skyjo.transport.spans import record_span
from skyjo.transport.streams import Stream, Streams
from skyjo.watch.watcher import Outlet

log = logging.getLogger(__name__)

Headers = Mapping[str, str]  # looked up by lower-case name
# Parsing waits until the call is admitted, and its failures are counted like any other.
ReadRequest = Callable[[], Message]


def shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "This server is shutting down. Try again, on another.", retry_after=0.1)


class Gate:
    """`call`, `stream` and `session` raise nothing but `Refusal`."""

    def __init__(self, service: Service, settings: Settings, traces: Traces | None = None) -> None:
        self._service = service
        self._traces = traces
        self._deadlines = Deadlines(service.store)
        self._credentials = Credentials(settings.api_keys, settings.read_keys)
        self._token_limiter = TokenRateLimiter(settings.token_rate, settings.token_burst)
        self._failure_limiter = FailedCredentialLimiter(settings.failed_auth_rate)
        self._streams = Streams(settings.max_seat_streams, settings.max_spectator_streams)
        self._spacer = RefusalSpacer()
        self._calls = CallsInFlight(settings.max_calls)
        self._majority = Majority()
        self._drained = asyncio.Event()
        self._logs_calls = log.isEnabledFor(logging.DEBUG)
        self.max_session_calls = settings.max_session_calls
        self.is_closed = False
        self.is_backed_up = False  # set while too many calls wait in gRPC's own queue
        metrics.CALLS_IN_FLIGHT.set_function(lambda: self._calls.total)

    def close(self) -> None:
        """Ends the streams and refuses new calls. Those in flight go on."""
        self.is_closed = True
        self._streams.end_all(shutting_down)

    async def drain(self, seconds: float) -> None:
        """After `close`, waits for the calls in flight, also those whose caller has gone."""
        if self._calls.total:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._drained.wait(), seconds)

    async def require_ready(self) -> None:
        if self.is_closed:
            raise shutting_down()
        try:
            await self._deadlines.run(self._service.store.ping())
        except Exception as error:
            raise as_refusal(error) from error

    async def call(self, transport: str, method: Method, headers: Headers, read_request: ReadRequest) -> Answer:
        started = time.perf_counter()
        reason = "CANCELLED"
        try:
            caller, request = self._admit(headers), read_request()
            # Paced calls count apart, so that the host's long reads never lock out its moves.
            owner = caller, CALLS[method.name].is_paced(request)
            self._calls.require_room(owner)
            self._calls.add(owner)
            try:
                response: Answer = await self._deadlines.run(self._dispatch(method, caller, request))
            finally:
                self._calls.remove(owner)
                if self.is_closed and not self._calls.total:
                    self._drained.set()
            reason = "OK"
            return response
        except Exception as error:
            refusal = await self._refusal(error)
            reason = refusal.reason.name
            raise refusal from None
        finally:
            seconds = time.perf_counter() - started
            _timer(transport, method.name).observe(seconds)
            self._record(transport, method, headers, reason, seconds)

    async def stream(
        self, transport: str, method: Method, headers: Headers, read_request: ReadRequest, outlet: Outlet
    ) -> None:
        started = time.perf_counter()
        reason = "CANCELLED"
        try:
            caller = self._admit(headers)
            self._calls.require_room((caller, False))
            with metrics.STREAMS.labels(transport, method.name).track_inprogress():
                async with self._streams.open(caller.token) as stream:
                    await (await self._authorize_stream(method, caller, read_request(), stream, outlet))
            reason = "OK"
        except Exception as error:
            refusal = await self._refusal(error)
            reason = refusal.reason.name
            raise refusal from None
        finally:
            self._record(transport, method, headers, reason, time.perf_counter() - started)

    async def session(self, transport: str, headers: Headers, serve: Callable[[Stream], Awaitable[None]]) -> None:
        """A session is counted and ended as a stream is. It needs no credential, as each of its calls has one."""
        started = time.perf_counter()
        reason = "CANCELLED"
        try:
            if self.is_closed:
                raise shutting_down()
            with metrics.STREAMS.labels(transport, OPEN_SESSION.name).track_inprogress():
                async with self._streams.open(None) as stream:
                    await serve(stream)
            reason = "OK"
        except Exception as error:
            refusal = as_refusal(error)
            reason = refusal.reason.name
            raise refusal from None
        finally:
            self._record(transport, OPEN_SESSION, headers, reason, time.perf_counter() - started)

    async def _dispatch(self, method: Method, caller: Caller, request: Message) -> Any:
        call = CALLS[method.name]
        authorized = await self._authorize(method, caller, request)
        if call.versions is not None and caller.token is not None:
            self._token_limiter.take_for(caller.token.text, len(call.versions(authorized, request)))
        return await call.handler(self._service, authorized, request)

    async def _authorize_stream(
        self, method: Method, caller: Caller, request: Message, stream: Stream, outlet: Outlet
    ) -> Awaitable[None]:
        """Returns the handler's work, so that what was loaded for the check is not kept for as long as the stream."""
        authorized = await self._deadlines.run(self._authorize(method, caller, request))
        self._streams.admit(stream)
        return CALLS[method.name].handler(self._service, authorized, request, outlet)

    def _authorize(self, method: Method, caller: Caller, request: Message) -> Coroutine[Any, Any, Caller | Grant]:
        call = CALLS[method.name]
        target = call.check(request)
        if caller.is_read_only and not method.only_reads:
            raise Refusal(Reason.NOT_ALLOWED, f"This key can only look. {method.name} needs one of SKYJO_API_KEYS.")
        return authorize(self._service.matches, call.access, caller, target)

    def turns_away(self, headers: Headers) -> bool:
        """While gRPC's queue is too long, everyone is turned away, or only the one credential that is filling it."""
        return self.is_backed_up and not self._majority.is_another(headers.get("authorization"))

    def _admit(self, headers: Headers) -> Caller:
        if self.is_closed:
            raise shutting_down()
        authorization, is_turned_away = headers.get("authorization"), self.turns_away(headers)
        self._majority.count(authorization)
        if is_turned_away:
            raise overloaded()
        caller = self._credentials.identify(authorization)
        if caller.token is not None:
            self._token_limiter.take(caller.token.text)
        return caller

    async def _refusal(self, error: Exception) -> Refusal:
        refusal = as_refusal(error)
        if refusal.reason is Reason.BAD_CREDENTIAL:
            refusal = self._failure_limiter.limit(refusal)
        if refusal.reason is Reason.RATE_LIMITED:
            await self._spacer.wait()
        return refusal

    def _record(self, transport: str, method: Method, headers: Headers, reason: str, seconds: float) -> None:
        _counter(transport, method.name, reason).inc()
        if self._logs_calls:
            fields = {"transport": transport, "method": method.name, "reason": reason, "seconds": round(seconds, 6)}
            log.debug("Call", extra={"fields": fields})
        if self._traces is not None:
            record_span(self._traces, transport, method, headers, reason, seconds)


# Looking up labels costs more than counting does.
@cache
def _counter(transport: str, method: str, reason: str) -> Counter:
    return metrics.CALLS.labels(transport, method, reason)


@cache
def _timer(transport: str, method: str) -> Histogram:
    return metrics.CALL_SECONDS.labels(transport, method)
