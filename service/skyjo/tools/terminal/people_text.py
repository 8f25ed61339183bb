"""Sentences about the people at the table: who is awaited, away, gone or not connected."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from skyjo.messages.text import (
    STANDS_STILL,
    has_used_up_stand_ins,
    player_of,
    seconds_until,
    shown_deadline,
    stand_in_note,
    stands_still,
)
from skyjo.messages.times import millis
from skyjo.tools.terminal.cards import name_of
from skyjo.tools.terminal.status import Status, duration, status_of
from skyjo.v1 import game_pb2 as pb
from skyjo.v1.game_service_pb2 import WatchGameResponse

PAUSED = "The game is paused."

_NAME_WIDTH_IN_LIST = 16  # so that eight names take two lines
_LEAVINGS = {
    pb.LEAVE_REASON_RESIGNED: "resigned",
    pb.LEAVE_REASON_REMOVED: "{was} removed by the host",
    pb.LEAVE_REASON_TIMEOUTS: "lost the seat after too many timeouts",
    pb.LEAVE_REASON_AWAY: "lost the seat by staying away too long",
    pb.LEAVE_REASON_NO_SHOW: "did not come in time",
}


def subject(view: pb.GameView, player_id: str) -> str:
    """Returns how a sentence about this player begins: with "You" for the viewer, and otherwise with the name."""
    return "You" if player_id == view.viewer_id else name_of(view, player_id)


def was(view: pb.GameView, player_id: str) -> str:
    """Returns the form of "was" that follows this player's `subject`."""
    return "were" if player_id == view.viewer_id else "was"


def how_left(view: pb.GameView, player_id: str, reason: pb.LeaveReason.ValueType) -> str:
    """Words how a player left, to follow their name in a sentence."""
    if reason == pb.LEAVE_REASON_AWAY and has_used_up_stand_ins(view, player_of(view, player_id)):
        return "lost the seat by staying away with no stand-in turns left"
    return _LEAVINGS.get(reason, "left").format(was=was(view, player_id))


def who_left(view: pb.GameView) -> Iterator[str]:
    """Yields a sentence for each player who has left, which says how."""
    for player in view.players:
        if player.forfeited:
            yield f"{subject(view, player.player_id)} {how_left(view, player.player_id, player.leave_reason)}."


def stand_ins(view: pb.GameView, players: Iterable[pb.Player]) -> Iterator[str]:
    """Yields a sentence for each of these players for whom a bot has played turns, or may play only so many."""
    return filter(None, (stand_in_note(view, player, _names(view, [player.player_id])) for player in players))


def who_is_awaited(view: pb.GameView) -> str:
    """Says whom the game is waiting for. It is empty if that is nobody but the viewer, whom the prompt tells."""
    if all(player_id == view.viewer_id for player_id in view.waiting_for):
        return ""
    return f"Waiting for {_names(view, view.waiting_for)}."


def table_notes(view: pb.GameView, status: Status) -> Iterator[str]:
    """Yields the sentences under the table: who has yet to open, is away, is not connected, or has left."""
    if view.phase == pb.PHASE_OPENING and (awaited := who_is_awaited(view)):
        yield awaited
    for player in view.players:
        if player.player_id in status.seconds_to_return:
            yield _time_to_return(view, player.player_id, status)
    yield from stand_ins(view, (player for player in view.players if player.away))
    if status.disconnected_ids:
        yield _not_connected(view, status.disconnected_ids)
    yield from who_left(view)


def describe_changes(before: WatchGameResponse, after: WatchGameResponse) -> Iterator[str]:
    """Yields a sentence for each change between two tables that no event tells of, such as a later deadline."""
    old, new, status = before.game, after.game, status_of(after)
    if not old.version or new.HasField("outcome"):
        return
    was_due, is_due = shown_deadline(old), shown_deadline(new)
    if old.version == new.version and was_due and is_due and millis(is_due) > millis(was_due):
        yield f"The clock stopped for an outage: {duration(seconds_until(is_due, new))} left."
    for earlier, player in zip(old.players, new.players, strict=True):
        if player.HasField("return_deadline") and player.return_deadline != earlier.return_deadline:
            yield _time_to_return(new, player.player_id, status)
        if player.away and not earlier.away and new.rules.max_stand_in_turns:
            yield from stand_ins(new, [player])
    if stands_still(new) and not stands_still(old):
        yield STANDS_STILL
    were_disconnected = status_of(before).disconnected_ids
    if gone := [each for each in status.disconnected_ids if each not in were_disconnected]:
        yield _not_connected(new, gone)
    for player_id in were_disconnected:
        if player_id in after.presence.connected_ids:
            yield f"{name_of(new, player_id)} is connected."


def _time_to_return(view: pb.GameView, player_id: str, status: Status) -> str:
    has = "have" if player_id == view.viewer_id else "has"
    return f"{subject(view, player_id)} {has} {duration(status.seconds_to_return[player_id])} to come back."


def _not_connected(view: pb.GameView, player_ids: Sequence[str]) -> str:
    return f"{_names(view, player_ids)} {'is' if len(player_ids) == 1 else 'are'} not connected."


def _names(view: pb.GameView, player_ids: Sequence[str]) -> str:
    *others, last = ("you" if each == view.viewer_id else name_of(view, each) for each in player_ids)
    return f"{', '.join(map(_shortened, others))} and {_shortened(last)}" if others else last


def _shortened(name: str) -> str:
    return name if cell_len(name) <= _NAME_WIDTH_IN_LIST else f"{set_cell_size(name, _NAME_WIDTH_IN_LIST - 3)}..."
