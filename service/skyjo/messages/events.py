"""A game's history as `Event` messages."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, assert_never

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from skyjo.engine import Event, event_seen_by
from skyjo.engine import events as ev
from skyjo.messages.fields import CachedField, LengthDelimitedField
from skyjo.messages.times import duration, encode_time
from skyjo.messages.values import Players, outcome_message, round_result_message
from skyjo.model.match import Entry
from skyjo.v1 import event_pb2 as pb

_VERSION = CachedField(pb.Event, "version")
_ACTOR = CachedField(pb.Event, "actor")
_TIME = LengthDelimitedField(pb.Event, "time")
_PLAYER_ID = LengthDelimitedField(pb.Event, "player_id")

_SeatEvent = (
    ev.TurnStarted
    | ev.CardDrawn
    | ev.CardRevealed
    | ev.CardSwapped
    | ev.CardDiscarded
    | ev.ColumnCleared
    | ev.RowCleared
    | ev.RoundClosed
    | ev.TurnTimedOut
    | ev.PlayerLeft
    | ev.PlayerAway
    | ev.PlayerReturned
    | ev.TimeAdded
)


def add_events(
    messages: "RepeatedCompositeFieldContainer[pb.Event]",
    entries: Iterable[Entry],
    players: Players,
    viewer: int | None,
) -> None:
    """Appends the events of these versions to a message, as a seat or the public may see them."""
    for entry in entries:
        for event in encode_events(entry, players, viewer):
            messages.add().MergeFromString(event)


def encode_events(entry: Entry, players: Players, viewer: int | None) -> list[bytes]:
    """Encodes each event of one version, as a seat or the public may see it."""
    common = _VERSION[entry.version] + _TIME.of(encode_time(entry.time)) + _ACTOR[entry.actor]
    return [common + _encode_event(event_seen_by(event, viewer), players) for event in entry.events]


def _encode_event(event: Event, players: Players) -> bytes:
    if isinstance(event, _SeatEvent):
        return _PLAYER_ID.of(players[event.seat].id.encode()) + _encode_seat_event(event)
    # Events of the whole table name no player.
    match event:
        case ev.RoundDealt():
            kind: dict[str, Any] = {"round_dealt": {"round": event.round, "discard_top": event.discard_top}}
        case ev.PileReshuffled():
            kind = {"pile_reshuffled": {"draw_pile_size": event.draw_pile_size}}
        case ev.RoundScored():
            kind = {"round_scored": round_result_message(event.result, [player.id for player in players])}
        case ev.GamePaused():
            kind = {"game_paused": {}}
        case ev.GameResumed():
            kind = {"game_resumed": {}}
        case ev.GameEnded():
            kind = {"game_ended": {"outcome": outcome_message(event.outcome, players)}}
        case _:
            assert_never(event)
    return pb.Event(**kind).SerializeToString()


@lru_cache(maxsize=4096)
def _encode_seat_event(event: _SeatEvent) -> bytes:
    match event:
        case ev.TurnStarted():
            kind: dict[str, Any] = {"turn_started": {}}
        case ev.CardDrawn():
            kind = {"card_drawn": {"value": event.value}}
        case ev.CardRevealed():
            kind = {"card_revealed": {"position": event.position, "value": event.value}}
        case ev.CardSwapped():
            swap = {"position": event.position, "value": event.value, "replaced_value": event.replaced_value}
            kind = {"card_swapped": {**swap, "from_discard": event.from_discard}}
        case ev.CardDiscarded():
            kind = {"card_discarded": {"value": event.value}}
        case ev.ColumnCleared():
            kind = {"column_cleared": {"column": event.column, "value": event.value}}
        case ev.RowCleared():
            kind = {"row_cleared": {"row": event.row, "value": event.value}}
        case ev.RoundClosed():
            kind = {"round_closed": {}}
        case ev.TurnTimedOut():
            kind = {"turn_timed_out": {}}
        case ev.PlayerLeft():
            kind = {"player_left": {"reason": event.reason}}
        case ev.PlayerAway():
            kind = {"player_away": {}}
        case ev.PlayerReturned():
            kind = {"player_returned": {}}
        case ev.TimeAdded():
            kind = {"time_added": {"time": duration(event.time)}}
        case _:
            assert_never(event)
    return pb.Event(**kind).SerializeToString()
