"""OpenTelemetry traces: one span a call. They need the `otel` extra, and are set up by the usual OTEL_ variables."""

import os
import threading
from collections.abc import Mapping

from skyjo import __version__

_FLUSH_SECONDS = 1.0


def traces_are_wanted() -> bool:
    endpoints = "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
    return any(map(os.environ.get, endpoints)) and os.environ.get("OTEL_SDK_DISABLED", "").lower() != "true"


class Traces:
    """Raises ImportError without the extra."""

    def __init__(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        service = {"service.name": os.environ.get("OTEL_SERVICE_NAME", "skyjo"), "service.version": __version__}
        self._provider = TracerProvider(resource=Resource.create(service), shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("skyjo")

    def record(
        self,
        method: str,
        headers: Mapping[str, str],
        started_ns: int,
        attributes: dict[str, str | int],
        *,
        failed: bool,
    ) -> None:
        """Adds the span of a call that has just ended, under the caller's `traceparent` if there is one."""
        from opentelemetry.propagate import extract
        from opentelemetry.trace import SpanKind, StatusCode

        parent = extract({"traceparent": headers.get("traceparent", "")})
        span = self._tracer.start_span(method, parent, SpanKind.SERVER, attributes, start_time=started_ns)
        if failed:
            span.set_status(StatusCode.ERROR)
        span.end()

    def close(self) -> None:
        """Sends what is left, but does not let a dead collector hold up the exit."""
        flush = threading.Thread(target=self._provider.shutdown, daemon=True)
        flush.start()
        flush.join(_FLUSH_SECONDS)
