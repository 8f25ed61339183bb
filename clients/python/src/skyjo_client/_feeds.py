"""A watch's position, from which its next stream resumes."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from . import v1
from ._calls import Call, Response

Item = TypeVar("Item", covariant=True)


class Feed(Protocol[Item]):
    is_finished: bool

    def call(self) -> Call[Any]: ...

    def advance(self, message: Any) -> Item | None:
        """Moves past a message, and returns what to yield for it, or None to skip it."""


class GameFeed(Generic[Item]):
    def __init__(
        self,
        game_id: str,
        player_id: str,
        after_version: int | None,
        pick: Callable[[v1.WatchGameResponse], Item | None],
    ) -> None:
        self._request = v1.WatchGameRequest(game_id=game_id, player_id=player_id, after_version=after_version)
        self._pick = pick
        self._last_state: object = None
        self.is_finished = False

    def call(self) -> Call[v1.WatchGameResponse]:
        return Call(self._request, v1.WatchGameResponse)

    def advance(self, message: v1.WatchGameResponse) -> Item | None:
        version = message.events[-1].version if message.events and not message.game.version else message.game.version
        state = version, _clocks(message.game), list(message.presence.connected_ids)
        # A resumed stream starts with the current view, even if it is unchanged.
        if state == self._last_state:
            return None
        self._last_state = state
        self._request.after_version = version
        self.is_finished = message.game.HasField("outcome")
        return self._pick(message)


def _clocks(view: v1.GameView) -> list[int]:
    """The deadlines, which an outage puts off within one version."""
    of_players = (time for player in view.players for time in (player.deadline, player.return_deadline))
    return [time.ToNanoseconds() for time in (view.deadline, *of_players)]


def unchanged(message: v1.WatchGameResponse) -> v1.WatchGameResponse:
    return message


class CursorFeed(Generic[Response]):
    is_finished = False

    def __init__(
        self,
        request: v1.WatchResultsRequest | v1.WatchTurnsRequest,
        response: type[Response],
        cursor_of: Callable[[Response], str],
    ) -> None:
        self._request = request
        self._response = response
        self._cursor_of = cursor_of

    def call(self) -> Call[Response]:
        return Call(self._request, self._response)

    def advance(self, message: Response) -> Response:
        self._request.cursor = self._cursor_of(message)
        return message


def results_after(cursor: str) -> CursorFeed[v1.WatchResultsResponse]:
    return CursorFeed(v1.WatchResultsRequest(cursor=cursor), v1.WatchResultsResponse, lambda message: message.cursor)


def turns_after(cursor: str) -> CursorFeed[v1.WatchTurnsResponse]:
    return CursorFeed(v1.WatchTurnsRequest(cursor=cursor), v1.WatchTurnsResponse, lambda message: message.turn.cursor)
