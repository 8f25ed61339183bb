"""Measures the queue of calls inside gRPC.

grpc.aio takes calls from its C core one by one. When the CPU cannot keep up they wait there, where no handler sees
them and no interface counts them. So the server sends itself a probe call now and then. Every call that is taken
before the probe is answered was ahead of it in the queue, and has waited at least as long.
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
_IDLE_SECONDS = 0.05
# A short queue can be slow too, beside HTTP calls and bots. This is CPU time, so a paused process refuses nothing.
_LONGEST_WAIT_SECONDS = 1.0
# This many calls can overtake a probe on its way to the queue, so a shorter queue proves nothing.
_SHORTEST_QUEUE = 32


class _Probe(NamedTuple):
    sent_at: float
    cpu_time_before: float
    taken_before: int


class Backlog:
    def __init__(self, gate: Gate, max_calls: int) -> None:
        self.taken = 0  # handlers count each call here
        self._gate = gate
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
        async with self._channel() as channel:
            await channel.channel_ready()
            taken_before = 0
            while True:
                await asyncio.sleep(_PROBE_SECONDS)
                if self.taken > taken_before:
                    taken_before = self.taken
                    probe = asyncio.create_task(_send_probe(channel))
                    probe.add_done_callback(self._on_probe_answered)
                    self._probes[probe] = _Probe(time.monotonic(), time.thread_time(), taken_before)
                self._update_gate()

    async def until_idle(self) -> None:
        """Returns when the queue is empty, and no call has come for a moment."""
        async with self._channel() as channel:
            taken_before = -1
            while self.taken > taken_before:
                taken_before = self.taken
                await asyncio.sleep(_IDLE_SECONDS)
                await _send_probe(channel)

    def _channel(self) -> grpc.aio.Channel:
        return grpc.aio.insecure_channel(self._address, [("grpc.enable_http_proxy", 0)])

    def _on_probe_answered(self, probe: asyncio.Task[None]) -> None:
        metrics.GRPC_QUEUE_SECONDS.observe(time.monotonic() - self._probes.pop(probe).sent_at)
        self._update_gate()

    def _update_gate(self) -> None:
        cpu_time = time.thread_time()
        oldest = next(iter(self._probes.values()), _Probe(0, cpu_time, self.taken))
        ahead = self.taken - oldest.taken_before
        is_long = ahead > self._max_calls or cpu_time - oldest.cpu_time_before > _LONGEST_WAIT_SECONDS
        self._gate.is_backed_up = is_long and ahead > _SHORTEST_QUEUE


async def _send_probe(channel: grpc.aio.Channel) -> None:
    """Calls a method that does not exist. gRPC's core queues it with ours, since ours are not registered either."""
    call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/skyjo/Queue")
    with contextlib.suppress(grpc.aio.BaseError, grpc.aio.AioRpcError):
        await call(b"")
