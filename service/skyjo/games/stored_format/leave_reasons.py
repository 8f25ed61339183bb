"""Format 1 has no place for why a player left. It knew two reasons, and they follow from what it does hold."""

from skyjo.engine import Change, Event, LeaveReason, Player, Timeout
from skyjo.engine.events import PlayerLeft
from skyjo.games.match import Entry, Match

_IMPLIED = LeaveReason.RESIGNED, LeaveReason.TIMEOUTS


def without_reasons(match: Match) -> Match:
    """For format 1. Other reasons stay, and so lead to a later format."""
    for seat, player in enumerate(match.game.players):
        if player.leave_reason and player.leave_reason in _IMPLIED:
            match = _with_reason(match, seat, None)
    return match


def with_reasons(match: Match) -> Match:
    """From format 1, as far as the snapshot tells. `with_logged_reason` does the rest."""
    for seat, player in enumerate(match.game.players):
        if player.left_version is not None:
            match = _with_reason(match, seat, _evident_reason(player, match.game.rules.max_timeouts))
    return match


def _evident_reason(player: Player, max_timeouts: int) -> LeaveReason | None:
    if not max_timeouts or player.timeouts < max_timeouts or 0 < player.timeouts_in_a_row < max_timeouts:
        return LeaveReason.RESIGNED
    # A run of 0 proves nothing: release 1.0 let the bot's first move end it.
    return LeaveReason.TIMEOUTS if player.timeouts_in_a_row or max_timeouts == 1 else None


def with_logged_reason(match: Match, entry: Entry) -> Match:
    for event in entry.events:
        if isinstance(event, PlayerLeft):
            match = _with_reason(match, event.seat, event.reason)
    return match


def _with_reason(match: Match, seat: int, reason: LeaveReason | None) -> Match:
    return match._replace(game=match.game.with_player(seat, match.game.players[seat]._replace(leave_reason=reason)))


def events_without_reasons(change: Change | None, events: list[Event]) -> list[Event]:
    return _in_a_timeout(change, events, LeaveReason.RESIGNED)  # the default, which is not stored


def events_with_reasons(change: Change | None, events: list[Event]) -> list[Event]:
    return _in_a_timeout(change, events, LeaveReason.TIMEOUTS)


def _in_a_timeout(change: Change | None, events: list[Event], reason: LeaveReason) -> list[Event]:
    if not isinstance(change, Timeout):
        return events
    return [PlayerLeft(event.seat, reason) if isinstance(event, PlayerLeft) else event for event in events]
