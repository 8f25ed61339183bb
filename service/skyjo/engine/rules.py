"""The choices that tables make differently."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine.errors import Invalid, require_between

SECOND = 1000
DAY = 24 * 3600 * SECOND


class Starter(IntEnum):
    HIGHEST_SUM = 1
    PREVIOUS_CLOSER = 2


class Doubling(IntEnum):
    POSITIVE_ONLY = 1
    ALWAYS = 2


class LastTurns(IntEnum):
    EVERYONE_ELSE = 1
    UP_TO_STARTER = 2
    NOBODY = 3


class OnMaxTimeouts(IntEnum):
    LEAVE = 1
    AWAY = 2


class OnLeave(IntEnum):
    PLAY_ON = 1
    FORFEIT = 2


class Rules(NamedTuple):
    """Times are in milliseconds. A limit of 0 and a timeout of None mean that there is none."""

    target_score: int = 100
    max_rounds: int = 0
    starter: Starter = Starter.HIGHEST_SUM
    doubling: Doubling = Doubling.POSITIVE_ONLY
    last_turns: LastTurns = LastTurns.EVERYONE_ELSE
    turn_timeout: int | None = None
    opening_timeout: int | None = None
    max_timeouts: int = 0
    bot_delay: int = 0
    hints: bool = False
    on_max_timeouts: OnMaxTimeouts = OnMaxTimeouts.LEAVE
    max_away: int | None = None
    on_leave: OnLeave = OnLeave.PLAY_ON
    start_timeout: int | None = None
    round_break: int = 0
    presence: bool = False


def check_rules(rules: Rules) -> None:
    require_between("rules.target_score", rules.target_score, 1, 1000)
    require_between("rules.max_rounds", rules.max_rounds, 0, 100)
    require_between("rules.max_timeouts", rules.max_timeouts, 0, 100)
    for name in "turn_timeout", "opening_timeout", "max_away", "start_timeout":
        timeout = getattr(rules, name)
        if timeout is not None and not SECOND // 10 <= timeout <= 7 * DAY:
            raise Invalid(f"rules.{name}", "must be from 0.1 s to 7 days. Leave it out for no clock.")
    if not 0 <= rules.bot_delay <= 10 * SECOND:
        raise Invalid("rules.bot_delay", "must be from 0 to 10 s.")
    if not 0 <= rules.round_break <= 600 * SECOND:
        raise Invalid("rules.round_break", "must be from 0 to 10 min.")
