"""How long the queue is in front of Python.

grpc.aio takes calls from its C core one by one. When the CPU cannot keep up they wait there, where no handler sees
them and no interface counts them. So the server joins its own queue with a call now and then: all that is taken while
that call is out was ahead of it, and has waited at least as long.
"""

import asyncio
import contextlib
import secrets
import sys
import time
from typing import NamedTuple

import grpc

from skyjo.telemetry import metrics
from skyjo.transport.gate import Gate

_PROBE_SECONDS = 0.1
_QUIET_SECONDS = 0.05
# HTTP calls, streams and bots can make a short queue slow. In CPU time: refusing calls would not mend a paused process.
_LONGEST_WAIT_SECONDS = 1.0
# So many can pass while a probe is still on its way to the queue.
_SHORTEST_QUEUE = 32


class _Probe(NamedTuple):
    sent_at: float
    worked_before: float
    taken_before: int


class Backlog:
    def __init__(self, gate: Gate, max_calls: int) -> None:
        self.taken = 0  # handlers count each call here
        self._gate = gate
        self._max_calls = max_calls
        self._probes: dict[asyncio.Task[None], _Probe] = {}  # oldest first
        self._address = ""

    def bind(self, server: grpc.aio.Server) -> None:
        """A door of its own, without TLS, that only this machine can reach. Calls through it need credentials too."""
        if sys.platform == "linux":
            self._address = f"unix-abstract:skyjo-{secrets.token_hex(8)}"
            server.add_insecure_port(self._address)
        else:
            self._address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"

    async def keep_measuring(self) -> None:
        async with self._channel() as channel:
            await channel.channel_ready()
            taken_before = 0
            while True:
                await asyncio.sleep(_PROBE_SECONDS)
                if self.taken > taken_before:
                    taken_before = self.taken
                    probe = asyncio.create_task(_join_queue(channel))
                    probe.add_done_callback(self._arrived)
                    self._probes[probe] = _Probe(time.monotonic(), time.thread_time(), taken_before)
                self._judge()

    async def until_quiet(self) -> None:
        """Returns when the queue is empty, and no call has come for a moment."""
        async with self._channel() as channel:
            taken_before = -1
            while self.taken > taken_before:
                taken_before = self.taken
                await asyncio.sleep(_QUIET_SECONDS)
                await _join_queue(channel)

    def _channel(self) -> grpc.aio.Channel:
        return grpc.aio.insecure_channel(self._address, [("grpc.enable_http_proxy", 0)])

    def _arrived(self, probe: asyncio.Task[None]) -> None:
        metrics.GRPC_QUEUE_SECONDS.observe(time.monotonic() - self._probes.pop(probe).sent_at)
        self._judge()

    def _judge(self) -> None:
        worked = time.thread_time()
        oldest = next(iter(self._probes.values()), _Probe(0, worked, self.taken))
        ahead = self.taken - oldest.taken_before
        is_long = ahead > self._max_calls or worked - oldest.worked_before > _LONGEST_WAIT_SECONDS
        self._gate.is_backed_up = is_long and ahead > _SHORTEST_QUEUE


async def _join_queue(channel: grpc.aio.Channel) -> None:
    """A method that does not exist waits in the same queue as ours, which are not registered with the core."""
    call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/skyjo/Queue")
    with contextlib.suppress(grpc.aio.BaseError, grpc.aio.AioRpcError):
        await call(b"")
