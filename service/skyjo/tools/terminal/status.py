"""What can change within one version of a game: the clocks, and who is connected."""

from typing import NamedTuple

from skyjo.messages.text import banks, disconnected_ids, seconds_until, shown_deadline
from skyjo.messages.views import remove_deadlines
from skyjo.v1.game_pb2 import GameView
from skyjo.v1.game_service_pb2 import WatchGameResponse


class Status(NamedTuple):
    """Holds the time left on each clock, and who is not connected, at one moment."""

    seconds_left: int | None
    seconds_to_return: dict[str, int]  # by player id
    disconnected_ids: list[str]
    seconds_in_bank: dict[str, int]  # by player id


def status_of(update: WatchGameResponse, seconds_since: float = 0) -> Status:
    """Returns the status as it is `seconds_since` the update arrived."""
    view, deadline = update.game, shown_deadline(update.game)
    away = [player for player in view.players if player.HasField("return_deadline")]
    return Status(
        None if deadline is None else seconds_until(deadline, view, seconds_since),
        {player.player_id: seconds_until(player.return_deadline, view, seconds_since) for player in away},
        disconnected_ids(view, update.presence) if update.HasField("presence") else [],
        banks(view, seconds_since),
    )


def without_clocks(view: GameView) -> GameView:
    """Returns a copy of the view without its deadlines and the server's time, to tell whether the table changed."""
    rest = GameView()
    rest.CopyFrom(view)
    remove_deadlines(rest)
    return rest


def duration(seconds: float) -> str:
    """Words a time: in seconds up to ten minutes, then in whole minutes, and from two hours on, in whole hours."""
    if seconds <= 600:
        return f"{seconds:g} s"
    return f"{seconds // 60:g} min" if seconds < 7200 else f"{seconds // 3600:g} h"
