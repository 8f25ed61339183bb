"""The clocks, and asyncio's timers, in the server's unit of time. Python's own take seconds."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from skyjo.units import SECOND


def unix_time() -> int:
    """The time since 1970 by this machine's clock. Games go by the store's clock instead."""
    return time.time_ns() // 1_000_000


def monotonic() -> float:
    """A time that never goes back, for measuring how long something takes."""
    return time.monotonic() * SECOND


def cpu_time() -> float:
    """The CPU time that this process has used."""
    return time.process_time() * SECOND


def thread_time() -> float:
    """The CPU time that this thread has used, which leaves out the threads of gRPC and SQLite."""
    return time.thread_time() * SECOND


def sleep(length: float) -> Awaitable[None]:
    """Waits for this long. With 0, it only lets the other tasks run."""
    return asyncio.sleep(length / SECOND)


def timeout(limit: float | None) -> asyncio.Timeout:
    """A scope that raises `TimeoutError` if it takes longer than the limit."""
    return asyncio.timeout(None if limit is None else limit / SECOND)


def call_later(delay: float, callback: Callable[..., object], *arguments: Any) -> asyncio.TimerHandle:
    """Sets a timer."""
    return asyncio.get_running_loop().call_later(delay / SECOND, callback, *arguments)


async def wait_at_most(limit: float | None, work: Awaitable[object]) -> None:
    """Waits for the work, and cancels it without an error if it takes longer than the limit."""
    with suppress(TimeoutError):
        async with timeout(limit):
            await work
