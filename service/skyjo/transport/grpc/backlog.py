"""Measures the queue of calls inside gRPC.

grpc.aio takes calls from its C core one by one. When the CPU cannot keep up they wait there, where no handler sees
them and no interface counts them. So the server sends itself a probe call now and then. Every call that is taken
before the probe is answered was ahead of it in the queue, and has waited at least as long.
"""

import asyncio
import contextlib
import secrets
import sys
from typing import NamedTuple

import grpc

from skyjo import timing
from skyjo.telemetry import metrics
from skyjo.transport.admission import Admission
from skyjo.units import SECOND

_PROBE_INTERVAL = 100
_IDLE_AFTER = 50
# A short queue can be slow too, beside HTTP calls and bots. This is CPU time, so a paused process refuses nothing.
_LONGEST_WAIT = 1 * SECOND
# This many calls can overtake a probe on its way to the queue, so a shorter queue proves nothing.
_SHORTEST_QUEUE = 32


class _Probe(NamedTuple):
    sent_at: float
    cpu_time_before: float
    taken_before: int


class Backlog:
    """Tells `Admission` when the queue is too long."""

    def __init__(self, admission: Admission, max_calls: int) -> None:
        self.taken = 0  # The handlers count each call here.
        self._admission = admission
        self._max_calls = max_calls
        self._probes: dict[asyncio.Task[None], _Probe] = {}  # oldest first
        self._address = ""

    def bind(self, server: grpc.aio.Server) -> None:
        """Adds a listener for the probes, local and without TLS. Any other call through it still needs a credential."""
        if sys.platform == "linux":
            self._address = f"unix-abstract:skyjo-{secrets.token_hex(8)}"
            server.add_insecure_port(self._address)
        else:
            self._address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"

    async def keep_measuring(self) -> None:
        """Sends probes for as long as the server runs, but none while no calls come."""
        async with self._channel() as channel:
            await channel.channel_ready()
            taken_before = 0
            while True:
                await timing.sleep(_PROBE_INTERVAL)
                if self.taken > taken_before:
                    taken_before = self.taken
                    probe = asyncio.create_task(_send_probe(channel))
                    probe.add_done_callback(self._on_probe_answered)
                    self._probes[probe] = _Probe(timing.monotonic(), timing.thread_time(), taken_before)
                self._tell_admission()

    async def until_idle(self) -> None:
        """Returns when the queue is empty, and no call has come for a moment."""
        async with self._channel() as channel:
            taken_before = -1
            while self.taken > taken_before:
                taken_before = self.taken
                await timing.sleep(_IDLE_AFTER)
                await _send_probe(channel)

    def _channel(self) -> grpc.aio.Channel:
        return grpc.aio.insecure_channel(self._address, [("grpc.enable_http_proxy", 0)])

    def _on_probe_answered(self, probe: asyncio.Task[None]) -> None:
        metrics.GRPC_QUEUE_SECONDS.observe((timing.monotonic() - self._probes.pop(probe).sent_at) / SECOND)
        self._tell_admission()

    def _tell_admission(self) -> None:
        cpu_time = timing.thread_time()
        oldest = next(iter(self._probes.values()), _Probe(0, cpu_time, self.taken))
        ahead = self.taken - oldest.taken_before
        is_long = ahead > self._max_calls or cpu_time - oldest.cpu_time_before > _LONGEST_WAIT
        self._admission.is_backed_up = is_long and ahead > _SHORTEST_QUEUE


async def _send_probe(channel: grpc.aio.Channel) -> None:
    """Calls a method that does not exist. gRPC's core queues it with ours, since ours are not registered either."""
    call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/skyjo/Queue")
    with contextlib.suppress(grpc.aio.BaseError, grpc.aio.AioRpcError):
        await call(b"")
