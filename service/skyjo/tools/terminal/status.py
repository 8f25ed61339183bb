"""What can change within one version of a game: the clocks, and who is connected."""

from typing import NamedTuple

from skyjo.messages.text import disconnected_ids, seconds_until
from skyjo.v1.game_pb2 import GameView
from skyjo.v1.game_service_pb2 import WatchGameResponse


class Status(NamedTuple):
    """Holds the time left on each clock, and who is not connected, at one moment."""

    seconds_left: int | None
    seconds_to_return: dict[str, int]  # by player id
    disconnected_ids: list[str]


def status_of(update: WatchGameResponse, seconds_since: float = 0) -> Status:
    """Returns the status as it is `seconds_since` the update arrived."""
    view = update.game
    away = [player for player in view.players if player.HasField("return_deadline")]
    return Status(
        seconds_until(view.deadline, view, seconds_since) if view.HasField("deadline") else None,
        {player.player_id: seconds_until(player.return_deadline, view, seconds_since) for player in away},
        disconnected_ids(view, update.presence) if update.HasField("presence") else [],
    )


def without_clocks(view: GameView) -> GameView:
    """Returns a copy of the view without its deadlines and the server's time, to tell whether the table changed."""
    rest = GameView()
    rest.CopyFrom(view)
    rest.ClearField("deadline")
    rest.ClearField("server_time")
    for player in rest.players:
        player.ClearField("return_deadline")
    return rest


def duration(seconds: int) -> str:
    """Words a time in whole units: seconds up to ten minutes, then minutes, and from two hours on, hours."""
    if seconds <= 600:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"
