"""/healthz, /readyz and /metrics. They need no credential, so their work does not grow with their requests."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from aiohttp.web import Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from skyjo import timing
from skyjo.model.refusals import Refusal
from skyjo.transport.gate import Gate
from skyjo.transport.http.exchange import JSON, NO_STORE, Exchange

T = TypeVar("T")

INTERVAL = 100
BURST = 30


class Probes:
    """Answers what load balancers and Prometheus ask."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._readiness = _Throttled(self._why_not_ready)
        self._metrics = _Throttled(_render_metrics)

    async def alive(self, exchange: Exchange) -> Response:
        """Answers 200, for as long as the process runs."""
        return exchange.answer(200, b'{"status":"ok"}', JSON)

    async def ready(self, exchange: Exchange) -> Response:
        """Answers 200 if a move could be made now, and else with the refusal that it would get."""
        refusal = await self._readiness.result()
        return await self.alive(exchange) if refusal is None else exchange.refuse(refusal)

    async def metrics(self, exchange: Exchange) -> Response:
        """Answers with the metrics."""
        return exchange.answer(200, await self._metrics.result(), {"content-type": CONTENT_TYPE_LATEST, **NO_STORE})

    async def _why_not_ready(self) -> Refusal | None:
        try:
            await self._gate.require_ready()
        except Refusal as refusal:
            return refusal
        return None


async def _render_metrics() -> bytes:
    return generate_latest()


class _Throttled(Generic[T]):
    """After a burst, starts its work once an interval. Callers share the next run, so no result is out of date."""

    def __init__(self, work: Callable[[], Awaitable[T]]) -> None:
        self._work = work
        self._next_run: asyncio.Task[T] | None = None
        self._not_before = 0.0

    async def result(self) -> T:
        if self._next_run is None:
            self._next_run = asyncio.create_task(self._run())
        return await asyncio.shield(self._next_run)

    async def _run(self) -> T:
        await timing.sleep(self._not_before - timing.monotonic())
        self._next_run = None
        self._not_before = max(self._not_before, timing.monotonic() - BURST * INTERVAL) + INTERVAL
        return await self._work()
