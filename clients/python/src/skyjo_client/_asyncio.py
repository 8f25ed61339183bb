"""The asyncio client."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Iterator
from typing import Any, Concatenate, ParamSpec, Self

import grpc

from . import _calls as calls
from . import v1
from ._asyncio_session import AsyncAttempt, AsyncSession
from ._calls import Call, Response
from ._connection import Connection
from ._errors import client_closed, ended_early, from_grpc, not_answered
from ._feeds import Feed, GameFeed, Item, results_after, turns_after, unchanged
from ._retries import HEALTHY_AFTER_SECONDS, Retries
from ._seats import SeatState
from ._session import FellBehind

Arguments = ParamSpec("Arguments")


def _method(
    call: Callable[Arguments, Call[Response]],
) -> Callable[Concatenate["AsyncClient", Arguments], Coroutine[Any, Any, Response]]:
    async def method(self: "AsyncClient", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Response:
        return await self._send(call(*args, **kwargs))

    calls.describe_as(method, call)
    return method


class AsyncClient(Connection):
    """Calls the server with one credential. The tasks of one event loop may share it.

    A watch is an async generator: cancel its task, or close it, to hang up.
    """

    create_game = _method(calls.create_game)
    get_game = _method(calls.get_game)
    make_move = _method(calls.make_move)
    list_events = _method(calls.list_events)
    suggest_move = _method(calls.suggest_move)
    leave_game = _method(calls.leave_game)
    set_away = _method(calls.set_away)
    set_paused = _method(calls.set_paused)
    add_time = _method(calls.add_time)
    abort_game = _method(calls.abort_game)
    delete_game = _method(calls.delete_game)
    list_games = _method(calls.list_games)
    issue_token = _method(calls.issue_token)
    get_record = _method(calls.get_record)
    list_results = _method(calls.list_results)
    list_turns = _method(calls.list_turns)

    def watch_game(
        self, game_id: str, *, player_id: str = "", after_version: int | None = None
    ) -> AsyncGenerator[v1.WatchGameResponse, None]:
        """Follows a game until it is over: from the present, or with every event after `after_version`."""
        return self._watch(GameFeed(game_id, player_id, after_version, unchanged))

    def watch_results(self, cursor: str = "") -> AsyncGenerator[v1.WatchResultsResponse, None]:
        """Follows the end of every game, for ever: after `cursor`, or from the oldest result that is kept."""
        return self._watch(results_after(cursor))

    def watch_turns(self, cursor: str = "") -> AsyncGenerator[v1.WatchTurnsResponse, None]:
        """Follows whom the games with `notify_after` wait for: after `cursor`, or from the oldest turn that is kept.

        This is the host's feed, for notifications. To play a seat, use its handle's `turns`.
        """
        return self._watch(turns_after(cursor))

    def seat(self, game_id: str, player_id: str = "") -> "AsyncSeatHandle":
        """A handle to play one seat with. A seat token needs no `player_id`."""
        return AsyncSeatHandle(self, game_id, player_id)

    async def close(self) -> None:
        """Calls and watches that are under way raise CANCELLED."""
        self._closed.set()
        if self._session:
            self._session.close()
        if self._channel is not None:
            await self._channel.close()
        if self._session:
            await self._session.wait_closed()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _prepare(self) -> None:
        self._closed = asyncio.Event()
        self._channel: grpc.aio.Channel | None = None
        self._session: AsyncSession | None = None

    def _open_channel(self) -> grpc.aio.Channel:
        """Made on first use, since a channel belongs to the event loop that runs at that time."""
        self._require_open()
        if self._channel is None:
            if self._tls is None:
                self._channel = grpc.aio.insecure_channel(self._address, self._options)
            else:
                self._channel = grpc.aio.secure_channel(self._address, self._tls, self._options)
        return self._channel

    async def _send(self, call: Call[Response]) -> Response:
        retries = Retries(self._timeout, is_repeatable=call.is_repeatable)
        while True:
            timeout = min(self._attempt_timeout, retries.time_left)
            try:
                with self._closing_as_error():
                    response: Response = await self._attempt(call, timeout)
                return response
            except grpc.RpcError as error:
                await self._pause(retries.pause_after(from_grpc(error)))

    def _attempt(self, call: Call[Response], timeout: float) -> Awaitable[Any]:
        if self._goes_in_session(call):
            return self._start_in_session(call, timeout).result()
        stub = call.stub(self._open_channel().unary_unary)
        answer: Awaitable[Any] = stub(call.request, metadata=self._headers, timeout=timeout)
        return answer

    def _open_stream(self, call: Call[Any]) -> Any:
        if self._goes_in_session(call):
            return self._start_in_session(call, self._attempt_timeout)
        return call.stub(self._open_channel().unary_stream)(call.request, metadata=self._headers)

    def _start_in_session(self, call: Call[Any], timeout: float) -> AsyncAttempt:
        channel = self._open_channel()
        if self._session:
            self._session.end_if_silent()
        if self._session is None or self._session.error:
            self._session = AsyncSession(self, channel, self._headers)
        return AsyncAttempt(self._session, call, timeout)

    async def _watch(self, feed: Feed[Item]) -> AsyncGenerator[Item, None]:
        retries = self._watch_retries()
        while True:
            stream = self._open_stream(feed.call())
            healthy: asyncio.TimerHandle | None = None
            try:
                with self._closing_as_error():
                    if not isinstance(stream, AsyncAttempt):  # that has no headers, and times its first message
                        async with asyncio.timeout(self._attempt_timeout):
                            await stream.initial_metadata()
                        healthy = asyncio.get_running_loop().call_later(HEALTHY_AFTER_SECONDS, retries.stream_works)
                    async for message in stream:
                        retries.stream_works()
                        if (item := feed.advance(message)) is not None:
                            yield item
                        if feed.is_finished:
                            return
                failure = ended_early()
            except FellBehind:
                continue
            except grpc.RpcError as error:
                failure = from_grpc(error)
            except TimeoutError:
                failure = not_answered()
            finally:
                stream.cancel()
                if healthy:
                    healthy.cancel()
            await self._pause(retries.pause_after(failure))

    async def _pause(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._closed.wait()

    @contextlib.contextmanager
    def _closing_as_error(self) -> Iterator[None]:
        """gRPC ends the calls of a closed channel with CancelledError, which would end their tasks silently."""
        try:
            yield
        except (asyncio.CancelledError, grpc.RpcError):
            task = asyncio.current_task()
            if task is not None and not task.cancelling():
                self._require_open()
            raise

    def _require_open(self) -> None:
        if self._closed.is_set():
            raise client_closed() from None


class AsyncSeatHandle(SeatState):
    """One player of one game. A move is sent with the version of the last view that this handle returned."""

    def __init__(self, client: AsyncClient, game_id: str, player_id: str) -> None:
        super().__init__(game_id, player_id)
        self._client = client

    async def view(self, *, at_version: int | None = None) -> v1.GameView:
        """The table as it is now, or as it was at a version. A view of the past has no effect on `move` or `turns`."""
        view = (await self._client.get_game(self.game_id, player_id=self.player_id, at_version=at_version)).game
        return self._mark_seen(view) if at_version is None else view

    async def move(
        self, move: v1.Move, *, seen_version: int | None = None, request_id: str = ""
    ) -> v1.MakeMoveResponse:
        """Makes a move, at most once. Give `seen_version` if it was chosen from another view than the last."""
        return self._record_move(await self._client._send(self._move_call(move, seen_version, request_id)))

    async def suggest(
        self, level: v1.BotLevel.ValueType = v1.BotLevel.BOT_LEVEL_UNSPECIFIED, *, at_version: int | None = None
    ) -> v1.SuggestMoveResponse:
        """The move that a bot would make here, or would have made at a version."""
        return await self._client.suggest_move(
            self.game_id, player_id=self.player_id, level=level, at_version=at_version
        )

    async def go_away(self) -> v1.GameView:
        """Lets a bot play the seat until `come_back`."""
        return self._mark_seen((await self._client.set_away(self.game_id, True, player_id=self.player_id)).game)

    async def come_back(self) -> v1.GameView:
        """Takes the seat back from the bot that stood in."""
        return self._mark_seen((await self._client.set_away(self.game_id, False, player_id=self.player_id)).game)

    async def leave(self) -> v1.GameView:
        """Gives up the seat for good."""
        return self._mark_seen((await self._client.leave_game(self.game_id, player_id=self.player_id)).game)

    def watch(self, *, after_version: int | None = None) -> AsyncGenerator[v1.WatchGameResponse, None]:
        """Follows the game as this player."""
        return self._client._watch(self._updates(after_version))

    def turns(self) -> AsyncGenerator[v1.GameView, None]:
        """Each view in which this player has a move to make, until the game is over.

        There is none in a pause or while the player is away. Afterwards, a move that is still due is offered again.
        """
        return self._client._watch(self._turns())
