"""One function for each RPC, under its name. Each checks its request first, so errors come in the API's order."""

from collections.abc import Awaitable, Callable
from typing import Any

from skyjo.games.calls import hosting, playing, reading, watching

# Called as (service, caller, request), and a stream also with its outlet.
HANDLERS: dict[str, Callable[..., Awaitable[Any]]] = {
    "CreateGame": hosting.create_game,
    "AbortGame": hosting.abort_game,
    "DeleteGame": hosting.delete_game,
    "ListGames": hosting.list_games,
    "IssueToken": hosting.issue_token,
    "MakeMove": playing.make_move,
    "SuggestMove": playing.suggest_move,
    "LeaveGame": playing.leave_game,
    "GetGame": reading.get_game,
    "ListEvents": reading.list_events,
    "GetRecord": reading.get_record,
    "WatchGame": watching.watch_game,
    "WatchResults": watching.watch_results,
}
