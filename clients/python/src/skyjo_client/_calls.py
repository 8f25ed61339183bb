"""Every call with one answer, described once for the blocking client and the asyncio one."""

import inspect
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeVar

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from . import v1

Response = TypeVar("Response", bound=Message)


@dataclass(frozen=True)
class Call(Generic[Response]):
    request: Message
    response: type[Response]
    # Whether it may be sent again when its outcome is unknown.
    is_repeatable: bool = True

    def stub(self, kind: Any) -> Any:
        """`kind` is a channel's `unary_unary` or `unary_stream`."""
        path = f"/skyjo.v1.GameService/{self.request.DESCRIPTOR.name.removesuffix('Request')}"
        return kind(path, type(self.request).SerializeToString, self.response.FromString)


def describe_as(method: Callable[..., Any], call: Callable[..., Any]) -> None:
    """Gives a client's method the name, the text and the parameters of its call, for `help`."""
    parameters = inspect.signature(call).parameters.values()
    self = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__name__ = method.__qualname__ = call.__name__
    method.__doc__ = call.__doc__
    method.__dict__["__signature__"] = inspect.Signature([self, *parameters])


def create_game(
    players: Iterable[v1.Seat | str],
    *,
    rules: v1.Rules | None = None,
    game_id: str = "",
    labels: Mapping[str, str] | None = None,
    seed: str = "",
    decks: Iterable[v1.StackedDeck] = (),
    include_text: bool = False,
    notify_after: timedelta | Duration | None = None,
    seal_deal: bool = False,
) -> Call[v1.CreateGameResponse]:
    """Deals a new game. A player is a `Seat`, or just a person's id. Without a `game_id`, one is made up.

    The answer's `duplicate` is also true if the client had to send this call again.
    """
    if isinstance(players, str):
        raise TypeError("players is a list of players, not one string.")
    request = v1.CreateGameRequest(
        players=[v1.Seat(player_id=player) if isinstance(player, str) else player for player in players],
        rules=rules,
        game_id=game_id or uuid.uuid4().hex,
        labels=labels,
        seed=seed,
        decks=decks,
        include_text=include_text,
        notify_after=_duration("notify_after", notify_after),
        seal_deal=seal_deal,
    )
    return Call(request, v1.CreateGameResponse)


def _duration(name: str, value: timedelta | Duration | None) -> Duration | None:
    if value is None or isinstance(value, Duration):
        return value
    if not isinstance(value, timedelta):
        raise TypeError(f"{name} is a timedelta, such as timedelta(seconds=30), not {type(value).__name__}.")
    duration = Duration()
    duration.FromTimedelta(value)
    return duration


def get_game(
    game_id: str, *, player_id: str = "", include_text: bool = False, at_version: int | None = None
) -> Call[v1.GetGameResponse]:
    """Returns the table as one player, or the public, sees it, or saw it at a version."""
    request = v1.GetGameRequest(game_id=game_id, player_id=player_id, include_text=include_text, at_version=at_version)
    return Call(request, v1.GetGameResponse)


def make_move(
    game_id: str,
    move: v1.Move,
    *,
    player_id: str = "",
    request_id: str = "",
    seen_version: int = 0,
    include_text: bool = False,
) -> Call[v1.MakeMoveResponse]:
    """Makes one move, at most once. Without a `request_id`, one is made up."""
    request = v1.MakeMoveRequest(
        game_id=game_id,
        player_id=player_id,
        move=move,
        request_id=request_id or uuid.uuid4().hex,
        seen_version=seen_version,
        include_text=include_text,
    )
    return Call(request, v1.MakeMoveResponse)


def list_events(
    game_id: str, *, player_id: str = "", after_version: int = 0, page_size: int = 0
) -> Call[v1.ListEventsResponse]:
    """Returns a page of a game's history, oldest first."""
    request = v1.ListEventsRequest(
        game_id=game_id, player_id=player_id, after_version=after_version, page_size=page_size
    )
    return Call(request, v1.ListEventsResponse)


def suggest_move(
    game_id: str,
    *,
    player_id: str = "",
    level: v1.BotLevel.ValueType = v1.BotLevel.BOT_LEVEL_UNSPECIFIED,
    at_version: int | None = None,
) -> Call[v1.SuggestMoveResponse]:
    """Returns the move that a bot would make in a player's place, or would have made at a version."""
    request = v1.SuggestMoveRequest(game_id=game_id, player_id=player_id, level=level, at_version=at_version)
    return Call(request, v1.SuggestMoveResponse)


def leave_game(game_id: str, *, player_id: str = "", remove: bool = False) -> Call[v1.LeaveGameResponse]:
    """Gives up a seat for good. With `remove`, the host takes out a player who did not choose to go."""
    return Call(v1.LeaveGameRequest(game_id=game_id, player_id=player_id, remove=remove), v1.LeaveGameResponse)


def set_away(game_id: str, away: bool, *, player_id: str = "") -> Call[v1.SetAwayResponse]:
    """Lets a bot stand in for a player, or takes the seat back from it."""
    return Call(v1.SetAwayRequest(game_id=game_id, player_id=player_id, away=away), v1.SetAwayResponse)


def set_paused(game_id: str, paused: bool) -> Call[v1.SetPausedResponse]:
    """Pauses a game, or lets it go on."""
    return Call(v1.SetPausedRequest(game_id=game_id, paused=paused), v1.SetPausedResponse)


def add_time(
    game_id: str, time: timedelta | Duration, *, player_id: str, request_id: str = ""
) -> Call[v1.AddTimeResponse]:
    """Adds time to a player's bank, at most once. Without a `request_id`, one is made up."""
    request = v1.AddTimeRequest(
        game_id=game_id, player_id=player_id, time=_duration("time", time), request_id=request_id or uuid.uuid4().hex
    )
    return Call(request, v1.AddTimeResponse)


def abort_game(game_id: str) -> Call[v1.AbortGameResponse]:
    """Ends a game with no winner."""
    return Call(v1.AbortGameRequest(game_id=game_id), v1.AbortGameResponse)


def delete_game(game_id: str) -> Call[v1.DeleteGameResponse]:
    """Removes a game and its history."""
    return Call(v1.DeleteGameRequest(game_id=game_id), v1.DeleteGameResponse)


def list_games(
    *, page_size: int = 0, page_token: str = "", player_id: str = "", include_ended: bool = False
) -> Call[v1.ListGamesResponse]:
    """Returns a page of the games in progress, or of a person's. `include_ended` adds theirs that are over or left."""
    request = v1.ListGamesRequest(
        page_size=page_size, page_token=page_token, player_id=player_id, include_ended=include_ended
    )
    return Call(request, v1.ListGamesResponse)


def issue_token(game_id: str, *, player_id: str = "", rotate: bool = False) -> Call[v1.IssueTokenResponse]:
    """Returns a seat's token, or the spectators'. `rotate` replaces it, and is not sent again after a lost reply."""
    request = v1.IssueTokenRequest(game_id=game_id, player_id=player_id, rotate=rotate)
    return Call(request, v1.IssueTokenResponse, is_repeatable=not rotate)


def get_record(game_id: str, *, player_id: str = "") -> Call[v1.GetRecordResponse]:
    """Returns all that is needed to replay and check a game that is over: the host's record, or one player's."""
    return Call(v1.GetRecordRequest(game_id=game_id, player_id=player_id), v1.GetRecordResponse)


def list_results(cursor: str = "", *, page_size: int = 0) -> Call[v1.ListResultsResponse]:
    """Returns a page of what `watch_results` gives after the same cursor, and does not wait for more."""
    return Call(v1.ListResultsRequest(cursor=cursor, page_size=page_size), v1.ListResultsResponse)


def list_turns(cursor: str = "", *, page_size: int = 0) -> Call[v1.ListTurnsResponse]:
    """Returns a page of what `watch_turns` gives after the same cursor, and does not wait for more."""
    return Call(v1.ListTurnsRequest(cursor=cursor, page_size=page_size), v1.ListTurnsResponse)
