"""What the server has to do next for a game, and when. Until its result is published, there is always a duty."""

from enum import StrEnum, auto
from typing import NamedTuple

from skyjo.engine import awaited_seats
from skyjo.engine.absence import no_shows
from skyjo.engine.clocks import deadline, return_deadline
from skyjo.games.match import Match


class Duty(StrEnum):
    BOT_MOVE = auto()
    TIMEOUT = auto()
    NO_SHOW_ABORT = auto()
    AWAY_LEAVE = auto()
    IDLE_ABORT = auto()
    LENGTH_ABORT = auto()
    RESULT = auto()


class Due(NamedTuple):
    at: int
    duty: Duty
    seat: int = 0  # of the bot, or of the person whose time runs out


def next_due(match: Match, idle_ttl: int) -> Due:
    game = match.game
    if game.is_over:
        return Due(match.updated_at, Duty.RESULT)
    if game.is_too_long:
        return Due(match.updated_at, Duty.LENGTH_ABORT)
    time_is_up = deadline(game)
    duties = []
    for seat in awaited_seats(game):
        if game.players[seat].bot is not None:
            duties.append(Due(match.updated_at + game.rules.bot_delay, Duty.BOT_MOVE, seat))
        elif time_is_up is not None:
            duties.append(Due(time_is_up, Duty.NO_SHOW_ABORT if no_shows(game) else Duty.TIMEOUT, seat))
    if not duties:
        duties.append(Due(match.updated_at + idle_ttl, Duty.IDLE_ABORT))
    if game.rules.max_away is not None:
        for seat in range(len(game.players)):
            if (has_left_at := return_deadline(game, seat)) is not None:
                duties.append(Due(has_left_at, Duty.AWAY_LEAVE, seat))
    return min(duties)
