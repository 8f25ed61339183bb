"""The state of a seat's handle: which view its user saw last."""

from . import _calls as calls
from . import v1
from ._feeds import GameFeed


class SeatState:
    def __init__(self, game_id: str, player_id: str) -> None:
        self.game_id = game_id
        self.player_id = player_id
        self._seen_version = 0
        self._newest_version = 0

    def _mark_seen(self, view: v1.GameView) -> v1.GameView:
        self._seen_version = view.version
        self._newest_version = max(self._newest_version, view.version)
        return view

    def _move_call(self, move: v1.Move, seen_version: int | None, request_id: str) -> calls.Call[v1.MakeMoveResponse]:
        seen_version = self._seen_version if seen_version is None else seen_version
        return calls.make_move(
            self.game_id, move, player_id=self.player_id, request_id=request_id, seen_version=seen_version
        )

    def _record_move(self, response: v1.MakeMoveResponse) -> v1.MakeMoveResponse:
        self._mark_seen(response.game)
        return response

    def _updates(self, after_version: int | None) -> GameFeed[v1.WatchGameResponse]:
        def pick(update: v1.WatchGameResponse) -> v1.WatchGameResponse:
            if update.HasField("game"):
                self._mark_seen(update.game)
            return update

        return GameFeed(self.game_id, self.player_id, after_version, pick)

    def _turns(self) -> GameFeed[v1.GameView]:
        self._newest_version = 0  # a failover can take the game back to an earlier version
        is_offered = False

        def pick(update: v1.WatchGameResponse) -> v1.GameView | None:
            nonlocal is_offered
            is_offered = is_offered and _keeps_decision(update)
            # An answer can overtake the watch, whose view then offers moves that are no longer possible.
            if is_offered or not update.game.legal_moves or update.game.version < self._newest_version:
                return None
            is_offered = True
            return self._mark_seen(update.game)

        return GameFeed(self.game_id, self.player_id, None, pick)


def _keeps_decision(update: v1.WatchGameResponse) -> bool:
    """Whether the viewer is still to move, and the only news is a clock, presence, or who else is away."""
    return bool(update.game.legal_moves) and all(
        event.HasField("time_added")
        or (event.WhichOneof("kind") in ("player_away", "player_returned") and event.player_id != update.game.viewer_id)
        for event in update.events
    )
