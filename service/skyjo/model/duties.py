"""What the server has to do next for a game, and when. Until its result is published, there is always a duty."""

from enum import StrEnum, auto
from operator import attrgetter
from typing import NamedTuple

from skyjo.engine import Change, SetAway, awaited_seats
from skyjo.engine.absence import no_shows
from skyjo.engine.clocks import deadline, return_deadline
from skyjo.engine.legality import awaited_people
from skyjo.model.match import Match

_TIME = attrgetter("at")


class Duty(StrEnum):
    """Each thing that the server does for a game by itself."""

    BOT_MOVE = auto()
    TURN_NOTICE = auto()
    TIMEOUT = auto()
    NO_SHOW_ABORT = auto()
    AWAY_LEAVE = auto()
    IDLE_ABORT = auto()
    LENGTH_ABORT = auto()
    RESULT = auto()


class Due(NamedTuple):
    """A duty, and when it must be done."""

    at: int
    duty: Duty
    seat: int = 0  # of the bot, or of the person whose time runs out


def next_due(match: Match, idle_ttl: int) -> Due:
    """The one duty that comes next for a match."""
    game = match.game
    if game.is_over:
        return Due(match.updated_at, Duty.RESULT)
    if game.is_too_long:
        return Due(match.updated_at, Duty.LENGTH_ABORT)
    time_is_up = deadline(game)
    duties = []
    for seat in awaited_seats(game):
        if game.players[seat].bot is not None:
            since = match.bot_waiting_since or match.updated_at
            duties.append(Due(since + game.rules.bot_delay, Duty.BOT_MOVE, seat))
        elif time_is_up is not None:
            duties.append(Due(time_is_up, Duty.NO_SHOW_ABORT if no_shows(game) else Duty.TIMEOUT, seat))
    if not duties:
        duties.append(Due(match.updated_at + idle_ttl, Duty.IDLE_ABORT))
    if game.rules.max_away is not None:
        # A pause or an outage makes these deadlines equal. Whoever went first must still leave first, and so lose.
        for seat in sorted(range(len(game.players)), key=lambda seat: game.players[seat].away_version):
            if (has_left_at := return_deadline(game, seat)) is not None:
                duties.append(Due(has_left_at, Duty.AWAY_LEAVE, seat))
    if match.notify_after is not None and seats_to_notify(match, notice_at := game.clock_started + match.notify_after):
        duties.insert(0, Due(notice_at, Duty.TURN_NOTICE))
    return min(duties, key=_TIME)  # Of equal times, this takes the first.


def seats_to_notify(match: Match, now: int) -> list[int]:
    """The people who should be in the feed of turns by now, and are not. Nobody is waited for beyond the deadline."""
    game = match.game
    if match.notify_after is None or game.clock_started + match.notify_after > min(now, deadline(game) or now):
        return []
    return [seat for seat in awaited_people(game) if seat not in match.notified]


def bot_waiting_since(before: Match, change: Change) -> int | None:
    """When a bot's delay began, if a change must not restart it.

    Another player's going away and coming back must not, or they could hold that bot up for ever.
    """
    game = before.game
    if isinstance(change, SetAway) and any(game.players[seat].bot for seat in set(awaited_seats(game)) - {change.seat}):
        return before.bot_waiting_since or before.updated_at
    return None
