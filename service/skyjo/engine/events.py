"""What happens in a game. A game's events, in order, rebuild its table."""

from dataclasses import dataclass

from skyjo.engine.outcome import Outcome
from skyjo.engine.player import LeaveReason
from skyjo.engine.scoring import RoundResult


@dataclass(frozen=True, slots=True)
class RoundDealt:
    """A round was dealt, and one card opened its discard pile."""

    round: int
    discard_top: int


@dataclass(frozen=True, slots=True)
class CardRevealed:
    """A face-down card was turned up: in the opening, after a drawn card was discarded, or for the count."""

    seat: int
    position: int
    value: int


@dataclass(frozen=True, slots=True)
class TurnStarted:
    """A player's turn began."""

    seat: int


@dataclass(frozen=True, slots=True)
class CardDrawn:
    """A player took the top of the draw pile. This is the only event that not everyone sees whole."""

    seat: int
    value: int | None  # None for all but the player who drew it


@dataclass(frozen=True, slots=True)
class CardSwapped:
    """A player put the drawn card or the top discard into their grid, and discarded the card that lay there."""

    seat: int
    position: int
    value: int
    replaced_value: int
    from_discard: bool


@dataclass(frozen=True, slots=True)
class CardDiscarded:
    """A player discarded the card that they had drawn."""

    seat: int
    value: int


@dataclass(frozen=True, slots=True)
class ColumnCleared:
    """The equal cards of a column went from a grid to the discard pile."""

    seat: int
    column: int
    value: int


@dataclass(frozen=True, slots=True)
class RowCleared:
    """The equal cards of a row went from a grid to the discard pile, under the house rule that clears rows."""

    seat: int
    row: int
    value: int


@dataclass(frozen=True, slots=True)
class PileReshuffled:
    """The draw pile was empty, so all discards but the top one were shuffled into a new one."""

    draw_pile_size: int


@dataclass(frozen=True, slots=True)
class RoundClosed:
    """A player was the first to finish a turn with no face-down card, and so is the round's closer."""

    seat: int


@dataclass(frozen=True, slots=True)
class RoundScored:
    """A round was counted, and its scores were added to the totals."""

    result: RoundResult


@dataclass(frozen=True, slots=True)
class TurnTimedOut:
    """A person's time ran out, for a turn or for an opening."""

    seat: int


@dataclass(frozen=True, slots=True)
class PlayerLeft:
    """A person left the game for good, and their seat went to a bot."""

    seat: int
    reason: LeaveReason = LeaveReason.RESIGNED


@dataclass(frozen=True, slots=True)
class PlayerAway:
    """A person went away, and a bot plays their seat until they come back."""

    seat: int


@dataclass(frozen=True, slots=True)
class PlayerReturned:
    """A person who was away took their seat back."""

    seat: int


@dataclass(frozen=True, slots=True)
class GamePaused:
    """The host paused the game."""


@dataclass(frozen=True, slots=True)
class GameResumed:
    """The host let a paused game go on."""


@dataclass(frozen=True, slots=True)
class TimeAdded:
    """The host added time to a person's bank."""

    seat: int
    time: int


@dataclass(frozen=True, slots=True)
class GameEnded:
    """The game was finished or aborted. No event follows this one."""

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
    | TimeAdded
    | GameEnded
)
Event = PublicEvent | CardDrawn
