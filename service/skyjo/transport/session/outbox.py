"""The replies of one session that are not yet sent. Those that are ready together go in one message."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from skyjo import timing
from skyjo.transport.streams import HEARTBEAT_INTERVAL

# This is a quarter of what the docs promise. Larger messages save nothing, and take more memory.
MESSAGE_BYTES = 256 * 1024


class Outbox:
    """Queues replies for a task that sends all there are whenever the link is free, or else a heartbeat."""

    def __init__(self, send: Callable[[list[bytes]], Awaitable[None]]) -> None:
        self._send = send
        self._replies: list[bytes] = []  # of the message that is being filled
        self._size = 0
        self.full_messages: deque[tuple[list[bytes], asyncio.Event]] = deque()  # An event is set when it is taken.
        self._loop = asyncio.get_running_loop()
        self._wake_up: asyncio.Future[None] | None = None  # while the sender has nothing to do
        self._is_closing = False
        self._sent_at = timing.monotonic()
        self._heartbeat = timing.call_later(HEARTBEAT_INTERVAL, self._beat)
        self._sender = self._loop.create_task(self._keep_sending())

    def put(self, reply: bytes) -> None:
        """Queues a reply. Whoever goes on to make more must wait for `room`."""
        self._size += len(reply)
        if self._size > MESSAGE_BYTES and self._replies:
            self.full_messages.append((self._replies, asyncio.Event()))
            self._replies, self._size = [], len(reply)
        self._replies.append(reply)
        self._wake_sender()

    async def room(self) -> None:
        """Waits until the full messages that are queued now have been taken."""
        if self.full_messages:
            await self.full_messages[-1][1].wait()

    async def flush(self) -> None:
        """Sends what is left, and nothing after it."""
        self._is_closing = True
        if self._replies:
            self._wake_sender()
        if self._wake_up is None:
            await asyncio.wait([self._sender])

    def close(self) -> None:
        """Stops sending, and drops what is left."""
        self._heartbeat.cancel()
        self._sender.cancel()
        self._wake_up = None
        self._replies.clear()
        self.full_messages.clear()

    def _wake_sender(self) -> None:
        if self._wake_up is not None:
            self._wake_up.set_result(None)
            self._wake_up = None

    def _beat(self) -> None:
        """Has an empty message sent after a silence. One timer is set again, since one a message costs every move."""
        left = self._sent_at + HEARTBEAT_INTERVAL - timing.monotonic()
        if left <= 0:
            self._wake_sender()
        self._heartbeat = timing.call_later(left if left > 0 else HEARTBEAT_INTERVAL, self._beat)

    async def _keep_sending(self) -> None:
        while self._replies or not self._is_closing:
            if not self._replies:
                self._wake_up = self._loop.create_future()
                await self._wake_up
            if self.full_messages:
                replies, taken = self.full_messages.popleft()
                taken.set()
            else:
                replies, self._replies, self._size = self._replies, [], 0
            self._sent_at = timing.monotonic()
            await self._send(replies)
