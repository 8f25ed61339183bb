"""One replica: its store, its service, its two listeners and its webhooks, from the start to a clean stop."""

import asyncio
import logging
from collections.abc import Awaitable

from skyjo.api.service import Service
from skyjo.matches.converter import CONVERTER
from skyjo.matches.outages import send_heartbeat
from skyjo.model.refusals import as_refusal
from skyjo.settings import Settings, address
from skyjo.store import Durability, Misconfigured, StoreError, Unsupported, store_at
from skyjo.telemetry import metrics
from skyjo.telemetry.traces import Traces
from skyjo.transport.gate import Gate
from skyjo.transport.grpc.server import GrpcServer
from skyjo.transport.http.app import App
from skyjo.transport.http.server import HttpServer, listening_socket
from skyjo.transport.webhooks.sender import Webhooks

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
PING_SECONDS = 1
# A migration that takes longer goes on behind open ports, so that probes see a replica that is alive and not ready.
OPENING_SECONDS = 4


class CannotStart(Exception):
    """The message names the setting that is at fault."""


class Server:
    def __init__(self, settings: Settings, traces: Traces | None = None) -> None:
        self._settings = settings
        try:
            self._store = store_at(settings.store, settings.namespace, Durability(settings.durability))
        except Misconfigured as error:
            raise CannotStart(f"SKYJO_STORE (--store): {error}") from None
        self.service = Service(self._store, settings.idle_ttl, settings.finished_ttl)
        self._gate = Gate(self.service, settings, traces)
        self._grpc = GrpcServer(self._gate, settings)
        self._http = HttpServer(App(self._gate, settings), settings)
        self._webhooks: Webhooks | None = None
        self._store_monitor: asyncio.Task[None] | None = None
        self._warnings: set[str] = set()
        self.grpc_port = self.http_port = 0

    async def start(self) -> None:
        try:
            self._bind()
            opening = asyncio.create_task(self._open_store())
            is_up = await self._opens_soon(opening)
        except CannotStart:
            await self._store.close()
            raise
        await self._report(is_up)
        if is_up:
            await send_heartbeat(self._store)  # before any call, so that new clocks begin after the outage's end
        if self._settings.webhook_url:
            self._webhooks = Webhooks(self.service, self._settings)
            await self._webhooks.start(is_up)  # before any call too, so that no result comes before its cursor
        await self._grpc.start()
        await self._http.start()
        self.service.scheduler.start()
        self._store_monitor = asyncio.create_task(self._monitor_store(opening, is_up))

    async def stop(self) -> None:
        if self._store_monitor is not None:
            self._store_monitor.cancel()
            await asyncio.wait([self._store_monitor])
        await self._grpc.report(ready=False)
        self._gate.close()
        await self.service.scheduler.stop()  # a replica that takes no moves must not time anybody out
        stops = [self._grpc.stop(GRACE_SECONDS), self._http.stop(GRACE_SECONDS), self._gate.drain(GRACE_SECONDS)]
        if self._webhooks is not None:
            stops.append(self._webhooks.stop())
        await asyncio.gather(*stops)
        await self.service.presence.close()
        await self._store.close()

    def _bind(self) -> None:
        settings = self._settings
        name, port = "SKYJO_GRPC_PORT (--grpc-port)", settings.grpc_port
        try:
            listening_socket(settings.host, port).close()  # a trial, because gRPC does not say why it cannot bind
            self.grpc_port = self._grpc.bind()
            name, port = "SKYJO_HTTP_PORT (--http-port)", settings.http_port
            self.http_port = self._http.bind()
        except (OSError, RuntimeError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (")[0]
            where = address(settings.host, port)
            raise CannotStart(f"Cannot listen on {where}: {cause}. Check {name} and SKYJO_HOST (--host).") from None

    async def _opens_soon(self, opening: asyncio.Task[None]) -> bool:
        try:
            await asyncio.wait([opening], timeout=OPENING_SECONDS)
            return opening.done() and opening.result() is None
        except Misconfigured as error:
            raise CannotStart(f"SKYJO_STORE (--store): {error}") from None
        except StoreError as error:
            log.warning("The store does not answer yet", extra={"fields": {"cause": str(error)}})
            return False

    async def _open_store(self) -> None:
        for warning in await self._store.open(CONVERTER):
            if warning not in self._warnings:
                self._warnings.add(warning)
                log.warning(warning)

    async def _monitor_store(self, opening: asyncio.Task[None], was_up: bool) -> None:
        """Pings a store that is up, and opens one again that is not."""
        cause = ""
        check: Awaitable[None] = opening
        while True:
            try:
                await check
            except Exception as error:  # A bug must not end the checks, and leave the replica as it last was.
                found = str(error) if isinstance(error, StoreError) else as_refusal(error).message
                if was_up or (isinstance(error, (Misconfigured, Unsupported)) and found != cause):
                    cause = found
                    log.error("The store does not answer", extra={"fields": {"cause": cause}})
                was_up = False
            else:
                if not was_up:
                    log.info("The store answers again")
                was_up = True
            await self._report(was_up)
            await asyncio.sleep(PING_SECONDS)
            check = self._store.ping() if was_up else self._open_store()

    async def _report(self, is_up: bool) -> None:
        metrics.STORE_UP.set(is_up)
        await self._grpc.report(ready=is_up)
