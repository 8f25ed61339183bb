"""A call as a span, with the attributes of OpenTelemetry's conventions for RPC."""

import time
from collections.abc import Mapping

from grpc import StatusCode

from skyjo.model.refusals import Reason
from skyjo.telemetry.traces import Traces
from skyjo.transport.methods import Method
from skyjo.transport.statuses import STATUSES, Status

# These two ends of a call are no refusal. A caller who has gone gets no HTTP status.
_NOT_REFUSED = {"OK": Status(StatusCode.OK, 200), "CANCELLED": Status(StatusCode.CANCELLED, 0)}


def record_span(
    traces: Traces, transport: str, method: Method, headers: Mapping[str, str], reason: str, took: float
) -> None:
    """Adds the span of a call that has just ended."""
    status = _NOT_REFUSED.get(reason) or STATUSES[Reason[reason]]
    system = transport.removesuffix("_session")
    attributes: dict[str, str | int] = {
        "rpc.system": system,
        "rpc.service": method.service,
        "rpc.method": method.name,
        "skyjo.transport": transport,
        "skyjo.reason": reason,
    }
    if system == "grpc":
        attributes["rpc.grpc.status_code"] = status.grpc.value[0]
    elif system == "http" and status.http and not method.is_stream:  # A stream has sent its 200 long ago.
        attributes["http.response.status_code"] = status.http
    started_ns = time.time_ns() - int(took * 1_000_000)
    traces.record(f"{method.service}/{method.name}", headers, started_ns, attributes, failed=status.http >= 500)
