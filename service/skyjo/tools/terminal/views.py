"""Builds the `GameView` message of a game that is not on a server."""

from skyjo.engine import Game
from skyjo.messages.views import fill_view
from skyjo.model.match import Match
from skyjo.v1.game_pb2 import GameView


def view_message(game: Game, viewer: int | None) -> GameView:
    """Returns the game as a server would show it to a seat, or with None to the public."""
    match = Match("", b"", b"", (), {}, host_chose_seed=False, created_at=0, updated_at=0, game=game)
    view = GameView()
    fill_view(view, match, viewer, now=0)
    return view
