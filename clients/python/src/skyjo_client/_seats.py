"""The state of a seat's handle: which view its user saw last."""

from . import _calls as calls
from . import v1
from ._feeds import GameFeed


class SeatState:
    def __init__(self, game_id: str, player_id: str) -> None:
        self.game_id = game_id
        self.player_id = player_id
        self._seen_version = 0
        self._last_move_version = 0

    def _mark_seen(self, view: v1.GameView) -> v1.GameView:
        self._seen_version = view.version
        return view

    def _move_call(self, move: v1.Move, seen_version: int | None, request_id: str) -> calls.Call[v1.MakeMoveResponse]:
        seen_version = self._seen_version if seen_version is None else seen_version
        return calls.make_move(
            self.game_id, move, player_id=self.player_id, request_id=request_id, seen_version=seen_version
        )

    def _record_move(self, response: v1.MakeMoveResponse) -> v1.MakeMoveResponse:
        # The move's own version: the view in a duplicate may be a later one.
        self._last_move_version = max([self._last_move_version, *(event.version for event in response.events)])
        self._mark_seen(response.game)
        return response

    def _updates(self, after_version: int | None) -> GameFeed[v1.WatchGameResponse]:
        def pick(update: v1.WatchGameResponse) -> v1.WatchGameResponse:
            if update.HasField("game"):
                self._mark_seen(update.game)
            return update

        return GameFeed(self.game_id, self.player_id, after_version, pick)

    def _turns(self) -> GameFeed[v1.GameView]:
        def pick(update: v1.WatchGameResponse) -> v1.GameView | None:
            # A view from before the seat's last move offers moves that are already made.
            is_turn = update.game.legal_moves and update.game.version >= self._last_move_version
            return self._mark_seen(update.game) if is_turn else None

        return GameFeed(self.game_id, self.player_id, None, pick)
