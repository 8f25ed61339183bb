"""A game's history as `Event` messages."""

from collections.abc import Iterable
from typing import Any, assert_never

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from skyjo.engine import Event, event_seen_by
from skyjo.engine import events as ev
from skyjo.games.match import Entry
from skyjo.games.wire.times import timestamp
from skyjo.games.wire.values import Players, number_of, outcome_message, round_result_message
from skyjo.v1 import event_pb2 as pb


def show_events(
    messages: "RepeatedCompositeFieldContainer[pb.Event]",
    entries: Iterable[Entry],
    players: Players,
    viewer: int | None,
) -> None:
    for entry in entries:
        time, actor = timestamp(entry.time), number_of(entry.actor)
        for event in entry.events:
            fields = _fields(event_seen_by(event, viewer), players)
            messages.add(version=entry.version, time=time, actor=actor, **fields)


def _fields(event: Event, players: Players) -> dict[str, Any]:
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
        case ev.RoundClosed():
            kind = {"round_closed": {}}
        case ev.TurnTimedOut():
            kind = {"turn_timed_out": {}}
        case ev.PlayerLeft():
            kind = {"player_left": {}}
        # Events of the whole table name no player.
        case ev.RoundDealt():
            return {"round_dealt": {"round": event.round, "discard_top": event.discard_top}}
        case ev.PileReshuffled():
            return {"pile_reshuffled": {"draw_pile_size": event.draw_pile_size}}
        case ev.RoundScored():
            return {"round_scored": round_result_message(event.result, players)}
        case ev.GameEnded():
            return {"game_ended": {"outcome": outcome_message(event.outcome, players)}}
        case _:
            assert_never(event)
    kind["player_id"] = players[event.seat].id
    return kind
