"""The rules of each queue. The server runs every clock."""

from datetime import timedelta

from google.protobuf.duration_pb2 import Duration
from skyjo_client.v1 import OnLeave, OnMaxTimeouts, Rules

STANDARD, BLITZ = "standard", "blitz"


def queue_rules(
    *, start_timeout: float, turn_timeout: float, max_away: float, round_break: float, bank: float, increment: float
) -> dict[str, Rules]:
    """Returns the rules by queue. All times are in seconds.

    Neither has a `bot_delay`, in which a player who is away could think for free. Nor has either a `disconnect_grace`,
    with which a short loss of the connection would use up a player's stand-in turns.
    """
    standard = Rules(
        # A bot stands in for whoever drops out, but for too few turns to win the game for them.
        turn_timeout=_duration(turn_timeout),
        max_timeouts=2,
        on_max_timeouts=OnMaxTimeouts.ON_MAX_TIMEOUTS_AWAY,
        max_stand_in_turns=2,
        max_away=_duration(max_away),
    )
    blitz = Rules(
        # As in chess, whoever runs out of time has lost.
        time_bank=_duration(bank),
        time_increment=_duration(increment),
        max_timeouts=1,
        # Going away stops a player's clock, so there is little of it. A limit of 0 turns would mean no limit.
        max_stand_in_turns=1,
        max_away=_duration(min(max_away, 10)),
    )
    shared = Rules(
        # If somebody does not come, the game is aborted, and so is not rated.
        start_timeout=_duration(start_timeout),
        # Whoever quits ranks last, also against bots.
        on_leave=OnLeave.ON_LEAVE_FORFEIT,
        # Reading a round's count uses up nobody's time.
        round_break=_duration(round_break),
        # A frontend can show who is connected.
        presence=True,
    )
    for rules in standard, blitz:
        rules.MergeFrom(shared)
    return {STANDARD: standard, BLITZ: blitz}


def _duration(seconds: float) -> Duration:
    duration = Duration()
    duration.FromTimedelta(timedelta(seconds=seconds))
    return duration
