"""Wake-ups from other processes, over one pub/sub connection."""

import asyncio
import contextlib
from collections.abc import Callable

from redis.asyncio.connection import Connection
from redis.exceptions import RedisError, ResponseError

from skyjo.store.base import TIMEOUT_SECONDS, Unavailable, Unlisten
from skyjo.store.redis.pipe import pack
from skyjo.store.redis.router import Router
from skyjo.store.redis.url import Node

_RECONNECT_SECONDS = 0.25
_AFTER_REFUSAL_SECONDS = 2.0  # a Redis without pub/sub is not worth asking often


class Subscriber:
    def __init__(self, router: Router, sender_id: bytes) -> None:
        self._router = router
        self._sender_id = sender_id
        self._listeners: dict[bytes, list[Callable[[], None]]] = {}
        self._changed_channels: asyncio.Queue[bytes] = asyncio.Queue()
        self._got_reply = False
        self._task: asyncio.Task[None] | None = None

    def listen(self, name: str, wake: Callable[[], None]) -> Unlisten:
        channel = name.encode()
        self._listeners.setdefault(channel, []).append(wake)
        self._changed_channels.put_nowait(channel)
        self._task = self._task or asyncio.create_task(self._stay_connected())

        def unlisten() -> None:
            self._listeners[channel].remove(wake)
            if not self._listeners[channel]:
                del self._listeners[channel]
                self._changed_channels.put_nowait(channel)

        return unlisten

    def wake(self, channel: bytes) -> None:
        for wake in self._listeners.get(channel, ()):
            wake()

    async def close(self) -> None:
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _stay_connected(self) -> None:
        while True:
            self._changed_channels = asyncio.Queue()
            for channel in self._listeners:
                self._changed_channels.put_nowait(channel)
            try:
                await self._subscribe_at(self._node())
            except* (RedisError, OSError, Unavailable) as failures:
                await asyncio.sleep(_AFTER_REFUSAL_SECONDS if failures.subgroup(ResponseError) else _RECONNECT_SECONDS)

    def _node(self) -> Node:
        return self._router.topology.node_for(0)  # a cluster passes every message to every node

    async def _subscribe_at(self, node: Node) -> None:
        connection = self._router.url.connection(node)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._read(connection))
                tasks.create_task(self._update_subscriptions(connection))
                tasks.create_task(self._ping_regularly(connection, node))
        finally:
            with contextlib.suppress(RedisError):
                await connection.disconnect(nowait=True)

    async def _read(self, connection: Connection) -> None:
        while True:
            reply = await connection.read_response()
            self._got_reply = True
            match reply:
                case [b"message", _, self._sender_id]:
                    pass
                # A new subscription wakes too: a change may have come just before it, or while disconnected.
                case [b"message" | b"subscribe", channel, _]:
                    self.wake(channel)

    async def _update_subscriptions(self, connection: Connection) -> None:
        while True:
            channel = await self._changed_channels.get()
            verb = "SUBSCRIBE" if channel in self._listeners else "UNSUBSCRIBE"
            await connection.send_packed_command(pack(verb, channel), check_health=False)

    async def _ping_regularly(self, connection: Connection, node: Node) -> None:
        while True:
            self._got_reply = False
            await connection.send_packed_command(pack("PING"), check_health=False)
            await asyncio.sleep(TIMEOUT_SECONDS)
            if not self._got_reply or node != self._node():
                raise Unavailable("The pub/sub connection is silent, or leads to a former primary.")
