"""What every call passes, over any transport: admission, the request's check, access, its handler and the metrics."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import cache
from typing import Any

from google.protobuf.message import Message
from prometheus_client import Counter, Histogram

from skyjo import timing
from skyjo.api.access import Grant, authorize
from skyjo.api.calls import CALLS
from skyjo.api.service import Service
from skyjo.model.credentials import Caller
from skyjo.model.refusals import Reason, Refusal, as_refusal
from skyjo.pacing.long_answers import Answer
from skyjo.settings import Settings
from skyjo.telemetry import metrics
from skyjo.telemetry.traces import Traces
from skyjo.transport.admission import Admission, Headers
from skyjo.transport.deadlines import Deadlines
from skyjo.transport.methods import OPEN_SESSION, Method
from skyjo.transport.spans import record_span
from skyjo.transport.streams import Stream
from skyjo.units import SECOND
from skyjo.watch.outlet import Outlet

log = logging.getLogger(__name__)

# A request is parsed only once its call is admitted, and a failure to parse is counted like any other.
ReadRequest = Callable[[], Message]


class Gate:
    """The one way from a transport to the handlers. Its methods raise nothing but `Refusal`."""

    def __init__(self, service: Service, settings: Settings, traces: Traces | None = None) -> None:
        self.admission = Admission(settings, service.outages.note_overload)
        self._service = service
        self._traces = traces
        self._deadlines = Deadlines(service.store)
        self._logs_calls = log.isEnabledFor(logging.DEBUG)
        metrics.CALLS_IN_FLIGHT.set_function(lambda: self.admission.calls_in_flight)

    async def call(self, transport: str, method: Method, headers: Headers, read_request: ReadRequest) -> Answer:
        """Answers a call that is no stream."""
        started, reason = timing.monotonic(), "CANCELLED"
        is_move = method.name == "MakeMove"
        try:
            caller, request = self.admission.admit(headers, is_move), read_request()
            is_paced = CALLS[method.name].is_paced(request)
            self.admission.begin_call(caller, is_paced, is_move)
            try:
                answer: Answer = await self._deadlines.run(self._handle(method, caller, request))
            finally:
                self.admission.end_call(caller, is_paced)
            reason = "OK"
            return answer
        except Exception as error:
            refusal = await self.admission.hold_back(as_refusal(error))
            reason = refusal.reason.name
            raise refusal from None
        finally:
            took = timing.monotonic() - started
            _timer(transport, method.name).observe(took / SECOND)
            self._record(transport, method, headers, reason, took)

    async def stream(
        self, transport: str, method: Method, headers: Headers, read_request: ReadRequest, outlet: Outlet
    ) -> None:
        """Runs a stream to its end, sending its messages to the outlet."""
        started, reason = timing.monotonic(), "CANCELLED"
        try:
            caller = self.admission.admit(headers)
            self.admission.require_room(caller)
            with metrics.STREAMS.labels(transport, method.name).track_inprogress():
                async with self.admission.open_stream(caller) as stream:
                    await (await self._start_stream(method, caller, read_request(), stream, outlet))
            reason = "OK"
        except Exception as error:
            refusal = await self.admission.hold_back(as_refusal(error))
            reason = refusal.reason.name
            raise refusal from None
        finally:
            self._record(transport, method, headers, reason, timing.monotonic() - started)

    async def session(self, transport: str, headers: Headers, serve: Callable[[Stream], Awaitable[None]]) -> None:
        """Runs a session, which is counted and ended as a stream is. Only its calls need a credential."""
        started, reason = timing.monotonic(), "CANCELLED"
        try:
            self.admission.require_open()
            with metrics.STREAMS.labels(transport, OPEN_SESSION.name).track_inprogress():
                async with self.admission.open_stream() as stream:
                    await serve(stream)
            reason = "OK"
        except Exception as error:
            refusal = as_refusal(error)
            reason = refusal.reason.name
            raise refusal from None
        finally:
            self._record(transport, OPEN_SESSION, headers, reason, timing.monotonic() - started)

    async def require_ready(self) -> None:
        """Raises what a move would get while the server is stopping, or its store takes none."""
        self.admission.require_open()
        try:
            await self._deadlines.run(self._service.store.ping())
        except Exception as error:
            raise as_refusal(error) from error

    async def _handle(self, method: Method, caller: Caller, request: Message) -> Any:
        call = CALLS[method.name]
        authorized = await self._authorize(method, caller, request)
        if call.versions is not None:
            self.admission.charge_for_versions(caller, len(call.versions(authorized, request)))
        return await call.handler(self._service, authorized, request)

    async def _start_stream(
        self, method: Method, caller: Caller, request: Message, stream: Stream, outlet: Outlet
    ) -> Awaitable[None]:
        """Authorizes a stream, and returns its handler's work. So what was loaded for the check can be freed."""
        authorized = await self._deadlines.run(self._authorize(method, caller, request))
        self.admission.count_stream(caller, stream)
        return CALLS[method.name].handler(self._service, authorized, request, outlet)

    def _authorize(self, method: Method, caller: Caller, request: Message) -> Coroutine[Any, Any, Caller | Grant]:
        call = CALLS[method.name]
        target = call.check(request)
        if caller.is_read_only and not method.only_reads:
            raise Refusal(Reason.NOT_ALLOWED, f"This key can only look. {method.name} needs one of SKYJO_API_KEYS.")
        return authorize(self._service.matches, call.access, caller, target)

    def _record(self, transport: str, method: Method, headers: Headers, reason: str, took: float) -> None:
        _counter(transport, method.name, reason).inc()
        if self._logs_calls:
            fields = {"transport": transport, "method": method.name, "reason": reason}
            log.debug("Call", extra={"fields": fields | {"seconds": round(took / SECOND, 6)}})
        if self._traces is not None:
            record_span(self._traces, transport, method, headers, reason, took)


# These are cached, since looking labels up costs more than counting does.
@cache
def _counter(transport: str, method: str, reason: str) -> Counter:
    return metrics.CALLS.labels(transport, method, reason)


@cache
def _timer(transport: str, method: str) -> Histogram:
    return metrics.CALL_SECONDS.labels(transport, method)
