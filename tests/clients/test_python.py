import asyncio
import concurrent.futures
import inspect
import threading
from types import SimpleNamespace

import pytest
from skyjo_client import AsyncClient, AsyncSeatHandle, Client, SkyjoError
from skyjo_client.v1 import Move

from tests.clients.promises import GrpcPromises
from tests.clients.promises.seats import SeatVersions
from tests.clients.promises.tls import AuthorityAsText


class Blocking:
    """An asyncio client or seat behind the interface of the blocking one."""

    def __init__(self, inner, loop):
        self._inner = inner
        self._loop = loop

    def __getattr__(self, name):
        def method(*args, **kwargs):
            result = getattr(self._inner, name)(*args, **kwargs)
            if isinstance(result, AsyncSeatHandle):
                return Blocking(result, self._loop)
            if inspect.isasyncgen(result):
                return BlockingWatch(result, self._loop)
            return asyncio.run_coroutine_threadsafe(result, self._loop).result()

        return method


class BlockingWatch:
    def __init__(self, generator, loop):
        self._generator = generator
        self._loop = loop
        self._cancelled = asyncio.Event()

    def cancel(self):
        self._loop.call_soon_threadsafe(self._cancelled.set)

    async def _next(self):
        step, cancelled = (
            asyncio.ensure_future(anext(self._generator, None)),
            asyncio.create_task(self._cancelled.wait()),
        )
        await asyncio.wait([step, cancelled], return_when=asyncio.FIRST_COMPLETED)
        step.cancel()
        cancelled.cancel()
        return await step

    def __iter__(self):
        try:
            while (item := asyncio.run_coroutine_threadsafe(self._next(), self._loop).result()) is not None:
                yield item
        except concurrent.futures.CancelledError:
            assert self._cancelled.is_set()
        finally:
            asyncio.run_coroutine_threadsafe(self._generator.aclose(), self._loop)


class TestBlocking(GrpcPromises, SeatVersions, AuthorityAsText):
    @pytest.fixture
    def form(self):
        return SimpleNamespace(connect=Client)

    def test_a_watch_that_was_ahead_of_the_store_does_not_resume_when_the_game_has_caught_up(self, client, game):
        watch = client.watch_game(game, after_version=2)
        for position in range(2):
            with pytest.raises(SkyjoError, match="VERSION_AHEAD"):
                next(iter(watch))
            client.make_move(game, Move(reveal=position), player_id="ben")


class TestAsyncio(GrpcPromises, SeatVersions, AuthorityAsText):
    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        yield SimpleNamespace(connect=lambda *args, **options: Blocking(AsyncClient(*args, **options), loop))
        loop.call_soon_threadsafe(loop.stop)


@pytest.mark.parametrize("seconds", [0, 30, "30s"])
def test_a_duration_must_have_a_unit(seconds):
    with Client("127.0.0.1:0") as client:
        with pytest.raises(TypeError, match="notify_after is a timedelta"):
            client.create_game(["ana", "ben"], notify_after=seconds)
        with pytest.raises(TypeError, match="time is a timedelta"):
            client.add_time("any", seconds, player_id="ana")


def test_a_listener_that_would_never_be_awaited_is_refused():
    with pytest.raises(TypeError, match="cannot be async"):
        AsyncClient(on_reconnected=asyncio.Event().wait)
