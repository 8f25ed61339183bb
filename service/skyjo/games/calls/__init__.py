"""Every RPC: who may make it, and its handler."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from skyjo.games.access import Access
from skyjo.games.calls import hosting, listing, playing, reading, watching
from skyjo.games.wire.requests import Target, check_request


class Call(NamedTuple):
    """The gate runs `check`, enforces `access`, and only then runs `handler`, so errors come in the API's order."""

    access: Access
    # Takes the service, what `authorize` returns, and the request. A stream's also takes its outlet.
    handler: Callable[..., Awaitable[Any]]
    check: Callable[[Any], Target] = check_request
    is_paced: bool = False  # whether it may wait for the pacer, and so be in flight for long
    # Takes what the handler takes but the service, and gives the versions that it will read. A token pays for them.
    versions: Callable[[Any, Any], range] | None = None


CALLS = {
    "CreateGame": Call(Access.HOST, hosting.create_game, check=hosting.check_new_game),
    "AbortGame": Call(Access.HOST, hosting.abort_game),
    "SetPaused": Call(Access.HOST, hosting.set_paused),
    "DeleteGame": Call(Access.HOST, hosting.delete_game),
    "ListGames": Call(Access.HOST, listing.list_games, is_paced=True),
    "IssueToken": Call(Access.HOST, hosting.issue_token),
    "WatchResults": Call(Access.HOST, watching.watch_results),
    "MakeMove": Call(Access.SEAT, playing.make_move),
    "SuggestMove": Call(Access.SEAT, playing.suggest_move, is_paced=True),
    "LeaveGame": Call(Access.SEAT, playing.leave_game),
    "SetAway": Call(Access.SEAT, playing.set_away),
    "GetGame": Call(Access.VIEWER, reading.get_game),
    "ListEvents": Call(Access.VIEWER, reading.list_events, is_paced=True, versions=reading.versions_listed),
    "GetRecord": Call(Access.VIEWER, reading.get_record, is_paced=True, versions=reading.versions_recorded),
    "WatchGame": Call(Access.VIEWER, watching.watch_game),
}
