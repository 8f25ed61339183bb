"""The rules of a ranked game. The server runs every clock."""

from datetime import timedelta

from google.protobuf.duration_pb2 import Duration
from skyjo_client.v1 import OnLeave, OnMaxTimeouts, Rules


def ranked_rules(*, start_timeout: float, turn_timeout: float, max_away: float, round_break: float) -> Rules:
    """All four are in seconds."""
    return Rules(
        # If somebody does not come, the game is aborted, and so is not rated.
        start_timeout=_duration(start_timeout),
        # Whoever quits ranks last, also against bots.
        on_leave=OnLeave.ON_LEAVE_FORFEIT,
        # A bot stands in for whoever drops out. If they stay away, they have quit.
        turn_timeout=_duration(turn_timeout),
        max_timeouts=2,
        on_max_timeouts=OnMaxTimeouts.ON_MAX_TIMEOUTS_AWAY,
        max_away=_duration(max_away),
        # Reading a round's count uses up nobody's time.
        round_break=_duration(round_break),
        # A frontend can show who is connected.
        presence=True,
    )


def _duration(seconds: float) -> Duration:
    duration = Duration()
    duration.FromTimedelta(timedelta(seconds=seconds))
    return duration
