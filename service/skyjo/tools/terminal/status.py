"""What can change within one version of a game: the clocks, and who is connected."""

import math
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from skyjo.games.wire.times import millis
from skyjo.v1.game_pb2 import GameView
from skyjo.v1.game_service_pb2 import WatchGameResponse


class Status(NamedTuple):
    seconds_left: int | None
    seconds_to_return: dict[str, int]  # by player id
    disconnected_ids: list[str]


def status_of(update: WatchGameResponse, seconds_since: float = 0) -> Status:
    """Counts from the server's time, so it is right even if this machine's clock is wrong."""
    view = update.game

    def seconds_until(moment: Timestamp) -> int:
        return max(0, math.ceil((millis(moment) - millis(view.server_time)) / 1000 - seconds_since))

    people = [player.player_id for player in view.players if player.away or not player.HasField("bot")]
    return Status(
        seconds_until(view.deadline) if view.HasField("deadline") else None,
        {p.player_id: seconds_until(p.return_deadline) for p in view.players if p.HasField("return_deadline")},
        [each for each in people if update.HasField("presence") and each not in update.presence.connected_ids],
    )


def without_clocks(view: GameView) -> GameView:
    rest = GameView()
    rest.CopyFrom(view)
    rest.ClearField("deadline")
    rest.ClearField("server_time")
    for player in rest.players:
        player.ClearField("return_deadline")
    return rest


def duration(seconds: int) -> str:
    if seconds <= 600:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"
