"""One replica: its store, its service, its two listeners and its webhooks, from the start to a clean stop."""

import asyncio
import logging
from collections.abc import Awaitable

from skyjo import timing
from skyjo.api.service import Service
from skyjo.matches.converter import CONVERTER
from skyjo.model.refusals import as_refusal
from skyjo.settings import Settings, address
from skyjo.store import store_at
from skyjo.store.errors import Misconfigured, StoreError, Unsupported
from skyjo.store.interface import Durability
from skyjo.tasks import Tasks
from skyjo.telemetry import metrics
from skyjo.telemetry.traces import Traces
from skyjo.transport.gate import Gate
from skyjo.transport.grpc.server import GrpcServer
from skyjo.transport.http.app import App
from skyjo.transport.http.server import HttpServer, listening_socket
from skyjo.transport.webhooks.sender import Webhooks
from skyjo.units import SECOND

log = logging.getLogger(__name__)

GRACE = 5 * SECOND
PING_INTERVAL = 1 * SECOND
# A migration that takes longer goes on behind open ports, so that probes see a replica that is alive and not ready.
OPENING_WAIT = 4 * SECOND


class CannotStart(Exception):
    """The server cannot start. The message names the setting that is at fault."""


class Server:
    """Puts the parts together, and owns every task that runs for as long as the replica does."""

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
        self._background = Tasks()
        self._warnings: set[str] = set()
        self.grpc_port = self.http_port = 0

    async def start(self) -> None:
        """Opens the store and both ports. Raises `CannotStart`, but not for a store that only does not answer yet."""
        try:
            self._bind()
            opening = asyncio.create_task(self._open_store())
            is_up = await self._opens_soon(opening)
        except CannotStart:
            await self._store.close()
            raise
        await self._report(is_up)
        if is_up:
            await self.service.outages.begin()  # This comes before any call, so that no deadline is shown too early.
        if self._settings.webhook_url:
            webhooks = Webhooks(self.service, self._settings)
            if is_up:
                await webhooks.begin()  # So does this, so that no result comes before the webhooks' cursor.
            self._background.start(webhooks.run())
        await self._grpc.start()
        await self._http.start()
        for work in *self.service.background_work(), *self._grpc.background_work(), self._monitor_store(opening, is_up):
            self._background.start(work)

    async def stop(self) -> None:
        """Lets nobody in any more, gives the calls in flight a few seconds, and closes the store."""
        admission = self._gate.admission
        admission.close()
        # The background stops at once, since a replica that takes no moves must not time anybody out.
        await asyncio.gather(
            self._background.stop(), self._grpc.stop(GRACE), self._http.stop(GRACE), admission.drain(GRACE)
        )
        await self.service.presence.close()
        await self._store.close()

    def _bind(self) -> None:
        settings = self._settings
        name, port = "SKYJO_GRPC_PORT (--grpc-port)", settings.grpc_port
        try:
            listening_socket(settings.host, port).close()  # gRPC would not say why it cannot bind.
            self.grpc_port = self._grpc.bind()
            name, port = "SKYJO_HTTP_PORT (--http-port)", settings.http_port
            self.http_port = self._http.bind()
        except (OSError, RuntimeError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (")[0]
            where = address(settings.host, port)
            raise CannotStart(f"Cannot listen on {where}: {cause}. Check {name} and SKYJO_HOST (--host).") from None

    async def _opens_soon(self, opening: asyncio.Task[None]) -> bool:
        try:
            await timing.wait_at_most(OPENING_WAIT, asyncio.wait([opening]))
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
            await timing.sleep(PING_INTERVAL)
            check = self._store.ping() if was_up else self._open_store()

    async def _report(self, is_up: bool) -> None:
        metrics.STORE_UP.set(is_up)
        await self._grpc.report(ready=is_up)
