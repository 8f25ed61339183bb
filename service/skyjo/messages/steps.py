"""A change as a step of a record, and back. mypy refuses a kind that either direction lacks."""

from typing import assert_never

from skyjo.engine import Abort, AddTime, Change, EndReason, Leave, LeaveReason, Play, SetAway, SetPaused, Timeout
from skyjo.engine.names import quoted
from skyjo.messages.requests import read_enum, read_move
from skyjo.messages.times import duration, millis, timestamp
from skyjo.messages.values import Players, move_message
from skyjo.model.match import Entry
from skyjo.v1 import event_pb2, game_pb2
from skyjo.v1.game_service_pb2 import GameRecord

Step = GameRecord.Step


class BadStep(Exception):
    """A step that stands for no change of this game."""


def step_message(entry: Entry, players: Players) -> Step:
    """One version of a game as a step of its record."""
    assert entry.change is not None, "the first deal is no step"
    match entry.change:
        case Play(seat, move):
            step = Step(player_id=players[seat].id, move=move_message(move))
        case Leave(seat, why):
            step = Step(player_id=players[seat].id, leave=Step.Leave(reason=game_pb2.LeaveReason.ValueType(why)))
        case Timeout(seat):
            step = Step(player_id=players[seat].id, timeout=Step.Timeout())
        case Abort(reason):
            step = Step(abort=game_pb2.EndReason.ValueType(reason))
        case SetAway(seat, away):
            step = Step(player_id=players[seat].id, away=away)
        case SetPaused(paused):
            step = Step(paused=paused)
        case AddTime(seat, time):
            step = Step(player_id=players[seat].id, time_added=duration(time))
        case _:
            assert_never(entry.change)
    step.version, step.actor = entry.version, event_pb2.Actor.ValueType(entry.actor)
    step.time.CopyFrom(timestamp(entry.time))
    if entry.outage:
        step.outage.FromMilliseconds(entry.outage)
    return step


def read_step(step: Step, players: Players) -> Change:
    """The change that a step stands for. Raises `BadStep` or `Invalid`."""
    kind = step.WhichOneof("kind")
    match kind:
        case "move":
            return Play(_seat(step, players), read_move(step.move))
        case "leave":
            return Leave(_seat(step, players), read_enum("leave.reason", step.leave.reason, LeaveReason.RESIGNED))
        case "timeout":
            return Timeout(_seat(step, players))
        case "abort":
            if step.player_id or int(step.abort) not in list(EndReason):
                raise BadStep("An abort must have a known reason, and no player.")
            return Abort(EndReason(step.abort))
        case "away":
            return SetAway(_seat(step, players), step.away)
        case "paused":
            if step.player_id:
                raise BadStep("A pause must have no player.")
            return SetPaused(step.paused)
        case "time_added":
            return AddTime(_seat(step, players), millis(step.time_added))
        case None:
            *kinds, last = (field.name for field in Step.DESCRIPTOR.oneofs_by_name["kind"].fields)
            raise BadStep(f"It has none of {', '.join(kinds)} and {last}.")
        case _:
            assert_never(kind)


def _seat(step: Step, players: Players) -> int:
    for seat, player in enumerate(players):
        if player.id == step.player_id:
            return seat
    raise BadStep(f"{quoted(step.player_id)} is not a player of this game.")
