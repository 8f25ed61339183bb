"""The blocking client."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, Self

import grpc

from . import _calls as calls
from . import v1
from ._blocking_session import BlockingAttempt, BlockingSession
from ._calls import Call, Response
from ._connection import Connection
from ._errors import SkyjoError, client_closed, ended_early, from_grpc, not_answered
from ._feeds import Feed, GameFeed, Item, results_after, turns_after, unchanged
from ._retries import HEALTHY_AFTER_SECONDS, Retries, WatchRetries
from ._seats import SeatState
from ._session import FellBehind

Arguments = ParamSpec("Arguments")


def _method(call: Callable[Arguments, Call[Response]]) -> Callable[Concatenate["Client", Arguments], Response]:
    def method(self: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Response:
        return self._send(call(*args, **kwargs))

    calls.describe_as(method, call)
    return method


class Client(Connection):
    """Calls the server with one credential. Threads may share it."""

    _is_closed = False
    _session: BlockingSession | None = None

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
    ) -> "Watch[v1.WatchGameResponse]":
        """Follows a game until it is over: from the present, or with every event after `after_version`."""
        return Watch(self, GameFeed(game_id, player_id, after_version, unchanged))

    def watch_results(self, cursor: str = "") -> "Watch[v1.WatchResultsResponse]":
        """Follows the end of every game, for ever: after `cursor`, or from the oldest result that is kept."""
        return Watch(self, results_after(cursor))

    def watch_turns(self, cursor: str = "") -> "Watch[v1.WatchTurnsResponse]":
        """Follows whom the games with `notify_after` wait for: after `cursor`, or from the oldest turn that is kept.

        This is the host's feed, for notifications. To play a seat, use its handle's `turns`.
        """
        return Watch(self, turns_after(cursor))

    def seat(self, game_id: str, player_id: str = "") -> "SeatHandle":
        """A handle to play one seat with. A seat token needs no `player_id`."""
        return SeatHandle(self, game_id, player_id)

    def close(self) -> None:
        """Calls and watches that are under way raise CANCELLED."""
        with self._state_changed:
            self._is_closed = True
            self._state_changed.notify_all()
        if self._session:
            self._session.close()
            self._session.wait_closed()
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        self._state_changed = threading.Condition()  # notified when the client is closed or a watch is cancelled
        if self._tls is None:
            self._channel = grpc.insecure_channel(self._address, self._options)
        else:
            self._channel = grpc.secure_channel(self._address, self._tls, self._options)

    def _send(self, call: Call[Response]) -> Response:
        retries = Retries(self._timeout, is_repeatable=call.is_repeatable)
        while True:
            timeout = min(self._attempt_timeout, retries.time_left)
            try:
                response: Response = self._attempt(call, timeout)
                return response
            except ValueError:  # how gRPC says that the channel has just been closed
                self._require_open()
                raise
            except grpc.RpcError as error:
                self._require_open()
                self._pause(retries.pause_after(from_grpc(error)))

    def _attempt(self, call: Call[Response], timeout: float) -> Any:
        if self._goes_in_session(call):
            return self._start_in_session(call, timeout).result()
        with self._state_changed:
            self._require_open()
            stub = call.stub(self._channel.unary_unary)
        return stub(call.request, metadata=self._headers, timeout=timeout)

    def _start_in_session(self, call: Call[Any], timeout: float) -> BlockingAttempt:
        with self._state_changed:
            self._require_open()
            if self._session:
                self._session.end_if_silent()
            if self._session is None or self._session.error:
                self._session = BlockingSession(self, self._channel, self._headers)
            return BlockingAttempt(self._session, call, timeout)

    def _pause(self, seconds: float, unless: Callable[[], bool] = lambda: False) -> None:
        with self._state_changed:
            self._state_changed.wait_for(lambda: self._is_closed or unless(), seconds)

    def _require_open(self) -> None:
        if self._is_closed:
            raise client_closed() from None


class Watch(Generic[Item]):
    """A stream that resumes by itself. Loop over it; leaving the loop closes it, and a new loop resumes from there."""

    def __init__(self, client: Client, feed: Feed[Item]) -> None:
        self._client = client
        self._feed = feed
        self._stream: Any = None
        self._is_cancelled = False
        self._lost_position: SkyjoError | None = None

    def cancel(self) -> None:
        """Ends the loop, from any thread."""
        with self._client._state_changed:
            self._is_cancelled = True
            self._client._state_changed.notify_all()
        if self._stream is not None:
            self._stream.cancel()

    def __iter__(self) -> Iterator[Item]:
        client, feed = self._client, self._feed
        if self._lost_position:
            raise self._lost_position
        retries = client._watch_retries()
        while (stream := self._open()) is not None:
            try:
                for message in self._messages(stream, retries):
                    if (item := feed.advance(message)) is not None:
                        yield item
                    if self._has_ended():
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
            if failure.reason == "VERSION_AHEAD":
                self._lost_position = failure  # a new loop could join two histories, once the game has caught up
            if not self._has_ended():
                client._require_open()
                client._pause(retries.pause_after(failure), unless=self._has_ended)

    def _messages(self, stream: Any, retries: WatchRetries) -> Iterator[Any]:
        """Waits until the stream has shown that it works."""
        if isinstance(stream, BlockingAttempt):  # it has no headers, and its first message has a timeout
            first = next(stream)
        else:
            with _timer(self._client._attempt_timeout, stream.cancel):
                stream.initial_metadata()
            if stream.cancelled():
                raise TimeoutError
            with _timer(HEALTHY_AFTER_SECONDS, retries.stream_works):
                first = next(stream, None)
        if first is None:
            return iter(())
        retries.stream_works()
        return itertools.chain([first], stream)

    def _open(self) -> Any:
        client, call = self._client, self._feed.call()
        with client._state_changed:
            if self._has_ended():
                return None
            client._require_open()
            if client._goes_in_session(call):
                self._stream = client._start_in_session(call, client._attempt_timeout)
            else:
                self._stream = call.stub(client._channel.unary_stream)(call.request, metadata=client._headers)
            return self._stream

    def _has_ended(self) -> bool:
        return self._is_cancelled or self._feed.is_finished


@contextlib.contextmanager
def _timer(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """Runs the action if the block takes that long. gRPC's blocking reads have no timeout of their own."""
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


class SeatHandle(SeatState):
    """One player of one game. A move is sent with the version of the last view that this handle returned."""

    def __init__(self, client: Client, game_id: str, player_id: str) -> None:
        super().__init__(game_id, player_id)
        self._client = client

    def view(self, *, at_version: int | None = None) -> v1.GameView:
        """The table as it is now, or as it was at a version. A view of the past has no effect on `move` or `turns`."""
        view = self._client.get_game(self.game_id, player_id=self.player_id, at_version=at_version).game
        return self._mark_seen(view) if at_version is None else view

    def move(self, move: v1.Move, *, seen_version: int | None = None, request_id: str = "") -> v1.MakeMoveResponse:
        """Makes a move, at most once. Give `seen_version` if it was chosen from another view than the last."""
        return self._record_move(self._client._send(self._move_call(move, seen_version, request_id)))

    def suggest(
        self, level: v1.BotLevel.ValueType = v1.BotLevel.BOT_LEVEL_UNSPECIFIED, *, at_version: int | None = None
    ) -> v1.SuggestMoveResponse:
        """The move that a bot would make here, or would have made at a version."""
        return self._client.suggest_move(self.game_id, player_id=self.player_id, level=level, at_version=at_version)

    def go_away(self) -> v1.GameView:
        """Lets a bot play the seat until `come_back`."""
        return self._mark_seen(self._client.set_away(self.game_id, True, player_id=self.player_id).game)

    def come_back(self) -> v1.GameView:
        """Takes the seat back from the bot that stood in."""
        return self._mark_seen(self._client.set_away(self.game_id, False, player_id=self.player_id).game)

    def leave(self) -> v1.GameView:
        """Gives up the seat for good."""
        return self._mark_seen(self._client.leave_game(self.game_id, player_id=self.player_id).game)

    def watch(self, *, after_version: int | None = None) -> Watch[v1.WatchGameResponse]:
        """Follows the game as this player."""
        return Watch(self._client, self._updates(after_version))

    def turns(self) -> Watch[v1.GameView]:
        """Each view in which this player has a move to make, until the game is over.

        There is none in a pause or while the player is away. Afterwards, a move that is still due is offered again.
        """
        return Watch(self._client, self._turns())
