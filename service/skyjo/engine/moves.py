"""The five moves. Each is one decision of one player, and its position is in that player's own grid."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reveal:
    """Turns up a face-down card in the opening."""

    position: int


@dataclass(frozen=True, slots=True)
class Draw:
    """Takes the top of the draw pile. The turn goes on with `KeepDrawn` or `DiscardDrawn`."""


@dataclass(frozen=True, slots=True)
class TakeDiscard:
    """Swaps the top discard for the card at the position, which is a whole turn."""

    position: int


@dataclass(frozen=True, slots=True)
class KeepDrawn:
    """Swaps the drawn card for the card at the position, which is discarded."""

    position: int


@dataclass(frozen=True, slots=True)
class DiscardDrawn:
    """Discards the drawn card, and turns up the face-down card at the position."""

    position: int


Move = Reveal | Draw | TakeDiscard | KeepDrawn | DiscardDrawn

MOVE_NAMES: dict[type[Move], str] = {
    Reveal: "reveal",
    Draw: "draw",
    TakeDiscard: "take_discard",
    KeepDrawn: "keep_drawn",
    DiscardDrawn: "discard_drawn",
}
