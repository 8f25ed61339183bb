"""Waiting on a condition, never for a fixed time."""

import asyncio
import inspect
import time

WAIT_SECONDS = 30


def wait_until(condition, timeout=WAIT_SECONDS):
    """Returns the condition's first true value."""
    give_up_at = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < give_up_at, "the condition never came true"
        time.sleep(0.02)
    return value


async def eventually(condition, seconds=WAIT_SECONDS):
    """The same, inside an event loop. The condition may be a coroutine function."""
    give_up_at = time.monotonic() + seconds
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < give_up_at, "the condition never came true"
        await asyncio.sleep(0.02)
