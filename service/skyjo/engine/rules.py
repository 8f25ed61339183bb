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


def check_rules(rules: Rules) -> None:
    require_between("rules.target_score", rules.target_score, 1, 1000)
    require_between("rules.max_rounds", rules.max_rounds, 0, 100)
    require_between("rules.max_timeouts", rules.max_timeouts, 0, 100)
    for name, timeout in ("turn_timeout", rules.turn_timeout), ("opening_timeout", rules.opening_timeout):
        if timeout is not None and not SECOND // 10 <= timeout <= 7 * DAY:
            raise Invalid(f"rules.{name}", "must be from 0.1 s to 7 days. Leave it out for no clock.")
    if not 0 <= rules.bot_delay <= 10 * SECOND:
        raise Invalid("rules.bot_delay", "must be from 0 to 10 s.")
