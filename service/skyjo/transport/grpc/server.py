"""The gRPC listener."""

from collections.abc import Coroutine
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from skyjo import timing
from skyjo.settings import Settings, address
from skyjo.transport.gate import Gate
from skyjo.transport.grpc.backlog import Backlog
from skyjo.transport.grpc.handlers import handlers
from skyjo.transport.grpc.pending import PendingRequests
from skyjo.transport.grpc.reflection import add_reflection
from skyjo.transport.grpc.session import session_handlers
from skyjo.transport.limits import MAX_REQUEST_BYTES
from skyjo.transport.methods import SERVICE, SESSION_SERVICE
from skyjo.units import SECOND

OPTIONS = {
    # This is off, so that a second server on this port fails to start.
    "grpc.so_reuseport": 0,
    # This is above our own limit, so that a request a little too large gets REQUEST_TOO_LARGE.
    "grpc.max_receive_message_length": 4 * MAX_REQUEST_BYTES,
    # These find dead peers, and let clients do the same.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.keepalive_permit_without_calls": 1,
    "grpc.http2.min_ping_interval_without_data_ms": 5_000,
    "grpc.http2.max_pings_without_data": 0,
    "grpc.server_handshake_timeout_ms": 10_000,
    # Past these bounds of its queue the core cancels calls, and gives no reason. `Backlog` refuses them long before.
    "grpc.server.max_pending_requests": 10_000,
    "grpc.server.max_pending_requests_hard_limit": 10_000,
    "grpc.server_max_unrequested_time_in_server": 120,  # seconds
    # Clients reconnect now and then, so that new replicas get traffic. Open streams stay where they are.
    "grpc.max_connection_age_ms": 300_000,
}


class GrpcServer:
    """Serves both of our services, health and reflection."""

    def __init__(self, gate: Gate, settings: Settings) -> None:
        self._settings = settings
        self._server = grpc.aio.server(options=list(OPTIONS.items()))
        self._backlog, self._pending = Backlog(gate.admission, settings.max_calls), PendingRequests()
        self._services = {
            SERVICE.full_name: handlers(gate, self._backlog, self._pending),
            SESSION_SERVICE.full_name: session_handlers(gate, self._backlog),
        }
        for name, methods in self._services.items():
            self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(name, methods)])
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        add_reflection(self._server)

    def bind(self) -> int:
        """Takes the port, and returns its number. Raises `RuntimeError` if it cannot be had."""
        settings = self._settings
        target = address(settings.host, settings.grpc_port)
        if settings.tls_cert is None or settings.tls_key is None:
            return self._server.add_insecure_port(target)
        pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
        return self._server.add_secure_port(target, grpc.ssl_server_credentials([pair]))

    async def start(self) -> None:
        """Begins to take calls."""
        self._backlog.bind(self._server)
        await self._server.start()

    def background_work(self) -> list[Coroutine[Any, Any, None]]:
        """What the server must keep running for this listener, and cancel when it stops."""
        return [self._backlog.keep_measuring(), self._pending.enforce_deadlines()]

    async def report(self, *, ready: bool) -> None:
        """Sets what gRPC's health service answers."""
        status = health_pb2.HealthCheckResponse.SERVING if ready else health_pb2.HealthCheckResponse.NOT_SERVING
        for service in "", *self._services:
            await self._health.set(service, status)

    async def stop(self, grace: float) -> None:
        """Reports not ready, and gives the calls in flight this long."""
        stop_at = timing.monotonic() + grace
        await self.report(ready=False)
        # Stopping cancels the calls that are still in the queue, and clients do not retry those. Refuse them first.
        await timing.wait_at_most(grace / 2, self._backlog.until_idle())
        await self._server.stop(max(stop_at - timing.monotonic(), 0) / SECOND)
