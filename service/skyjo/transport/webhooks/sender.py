"""Claims what is owed from the store, makes the attempts, and notes there how each went."""

import asyncio
import logging
import random
import time
from contextlib import suppress
from typing import get_args

from skyjo.api.feeds import items_of
from skyjo.api.service import Service
from skyjo.model.refusals import as_refusal
from skyjo.settings import Settings
from skyjo.store import Attempt, Delivery, Feed, FeedEntry, StoreError
from skyjo.telemetry import metrics
from skyjo.transport.webhooks.receiver import ATTEMPT_SECONDS, Answer, Endpoint, Outcome
from skyjo.transport.webhooks.webhook import TYPES, message_of

log = logging.getLogger(__name__)

AT_ONCE = 32  # for each feed
LEASE_SECONDS = ATTEMPT_SECONDS + 5
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 15 * 60
_POLL_SECONDS = 1.0
_BATCH_SECONDS = 0.02  # between two claims, so that a busy feed costs the store few writes
_FAILURES_WHEN_DOWN = 100  # after this many in a row, one claim for each poll is enough to notice the receiver's return
_STOP_SECONDS = 1.0
_WARNING_SECONDS = 60


def pause_after(failures: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(failures - 1, 32), LONGEST_PAUSE_SECONDS) * random.uniform(0.8, 1)


class Webhooks:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._endpoint = Endpoint(settings.webhook_url, settings.webhook_secrets)
        self._senders = [Sender(service, feed, self._endpoint, settings.finished_ttl) for feed in Feed]

    async def start(self, is_store_up: bool) -> None:
        await asyncio.gather(*(sender.start(is_store_up) for sender in self._senders))

    async def stop(self) -> None:
        await asyncio.gather(*(sender.stop() for sender in self._senders))
        await self._endpoint.close()


class Sender:
    """Of one feed."""

    def __init__(self, service: Service, feed: Feed, endpoint: Endpoint, kept_for: int) -> None:
        self._service = service
        self._feed = feed
        self._type = TYPES[feed]
        self._deliveries = service.store.deliveries(feed)
        self._endpoint = endpoint
        self._kept_for = kept_for
        self._started = time.monotonic()
        self._has_begun = self._is_stopping = False
        self._has_work = asyncio.Event()
        self._attempts: dict[asyncio.Task[Attempt], Delivery] = {}  # until they are settled
        self._failures_in_a_row = 0
        self._quiet_until: dict[str, float] = {}
        for outcome in get_args(Outcome):
            metrics.WEBHOOK_ATTEMPTS.labels(self._type, outcome)
        self._dropped = metrics.WEBHOOKS_DROPPED.labels(self._type)
        self._lag = metrics.WEBHOOK_LAG_SECONDS.labels(self._type)

    async def start(self, is_store_up: bool) -> None:
        if is_store_up:
            with suppress(StoreError):
                await self._begin()
        self._unlisten = self._service.store.listen(self._feed, self._has_work.set)
        self._loop = asyncio.create_task(self._run())

    async def stop(self) -> None:
        """Gives the claim and the attempts in flight a moment each, and then gives back what is left."""
        self._unlisten()
        self._is_stopping = True
        self._has_work.set()
        await _finish([self._loop])
        await _finish([*self._attempts])
        with suppress(StoreError):  # then their leases run out
            await self._settle()

    async def _run(self) -> None:
        while not self._is_stopping:
            self._has_work.clear()
            wait = _POLL_SECONDS
            try:
                await self._begin()
                await self._settle()
                wait = await self._claim()
            except Exception as error:
                cause = str(error) if isinstance(error, StoreError) else as_refusal(error).message
                self._warn("Webhooks cannot use the store", cause=cause)
            await asyncio.sleep(_BATCH_SECONDS if self._failures_in_a_row < _FAILURES_WHEN_DOWN else _POLL_SECONDS)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), wait)

    async def _begin(self) -> None:
        if not self._has_begun:
            await self._deliveries.begin(int((time.monotonic() - self._started) * 1000))
            self._has_begun = True

    async def _settle(self) -> None:
        if ended := [task for task in self._attempts if task.done()]:
            await self._deliveries.settle(
                [Attempt(self._attempts[task], 0) if task.cancelled() else task.result() for task in ended]
            )
            for task in ended:
                del self._attempts[task]

    async def _claim(self) -> float:
        """Returns the seconds until it is worth looking again."""
        claimed = await self._deliveries.claim(LEASE_SECONDS * 1000, AT_ONCE - len(self._attempts))
        for delivery in claimed.deliveries:
            task = asyncio.create_task(self._attempt(delivery))
            task.add_done_callback(lambda _: self._has_work.set())
            self._attempts[task] = delivery
        self._lag.set(claimed.behind / 1000)
        if claimed.dropped:
            self._dropped.inc(claimed.dropped)
            self._warn("Webhooks left the feed undelivered")
        if claimed.next_due_in is None or len(self._attempts) == AT_ONCE:
            return _POLL_SECONDS
        return min(claimed.next_due_in / 1000, _POLL_SECONDS)

    async def _attempt(self, delivery: Delivery) -> Attempt:
        await self._service.pacer.step(Sender)  # one owner for both feeds
        message = None
        try:
            (item,) = items_of(self._feed, [FeedEntry(delivery.cursor, delivery.content)])
            message = message_of(self._feed, item)
            answer = await self._endpoint.post(message)
        except Exception as error:
            answer = Answer("failed", as_refusal(error).reason.name)
        metrics.WEBHOOK_ATTEMPTS.labels(self._type, answer.outcome).inc()
        if answer.outcome == "delivered":
            self._failures_in_a_row = 0
            return Attempt(delivery, None)
        self._failures_in_a_row += 1
        failures = delivery.failures + 1
        self._warn("A webhook failed", webhook_id=message and message.id, failures=failures, cause=answer.cause)
        pause = max(pause_after(failures), min(answer.retry_after, self._kept_for / 1000))
        return Attempt(delivery, int(pause * 1000), has_failed=True)

    def _warn(self, text: str, **fields: object) -> None:
        """A receiver that is down fails every message, so each warning comes once a minute at most."""
        if time.monotonic() >= self._quiet_until.get(text, 0):
            self._quiet_until[text] = time.monotonic() + _WARNING_SECONDS
            log.warning(text, extra={"fields": {"type": self._type, **fields}})


async def _finish(tasks: list[asyncio.Task[None]] | list[asyncio.Task[Attempt]]) -> None:
    """Cancels those that have not ended in a moment."""
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), _STOP_SECONDS)
