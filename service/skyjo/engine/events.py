"""What happens in a game. A game's events, in order, rebuild its table."""

from dataclasses import dataclass

from skyjo.engine.outcome import Outcome
from skyjo.engine.player import LeaveReason
from skyjo.engine.scoring import RoundResult


@dataclass(frozen=True, slots=True)
class RoundDealt:
    round: int
    discard_top: int


@dataclass(frozen=True, slots=True)
class CardRevealed:
    seat: int
    position: int
    value: int


@dataclass(frozen=True, slots=True)
class TurnStarted:
    seat: int


@dataclass(frozen=True, slots=True)
class CardDrawn:
    seat: int
    value: int | None  # None for all but the player who drew it


@dataclass(frozen=True, slots=True)
class CardSwapped:
    seat: int
    position: int
    value: int
    replaced_value: int
    from_discard: bool


@dataclass(frozen=True, slots=True)
class CardDiscarded:
    seat: int
    value: int


@dataclass(frozen=True, slots=True)
class ColumnCleared:
    seat: int
    column: int
    value: int


@dataclass(frozen=True, slots=True)
class RowCleared:
    seat: int
    row: int
    value: int


@dataclass(frozen=True, slots=True)
class PileReshuffled:
    draw_pile_size: int


@dataclass(frozen=True, slots=True)
class RoundClosed:
    seat: int


@dataclass(frozen=True, slots=True)
class RoundScored:
    result: RoundResult


@dataclass(frozen=True, slots=True)
class TurnTimedOut:
    seat: int


@dataclass(frozen=True, slots=True)
class PlayerLeft:
    seat: int
    reason: LeaveReason = LeaveReason.RESIGNED


@dataclass(frozen=True, slots=True)
class PlayerAway:
    seat: int


@dataclass(frozen=True, slots=True)
class PlayerReturned:
    seat: int


@dataclass(frozen=True, slots=True)
class GamePaused:
    pass


@dataclass(frozen=True, slots=True)
class GameResumed:
    pass


@dataclass(frozen=True, slots=True)
class GameEnded:
    outcome: Outcome


PublicEvent = (
    RoundDealt
    | CardRevealed
    | TurnStarted
    | CardSwapped
    | CardDiscarded
    | ColumnCleared
    | RowCleared
    | PileReshuffled
    | RoundClosed
    | RoundScored
    | TurnTimedOut
    | PlayerLeft
    | PlayerAway
    | PlayerReturned
    | GamePaused
    | GameResumed
    | GameEnded
)
Event = PublicEvent | CardDrawn
