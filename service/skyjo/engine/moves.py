"""One decision of one player. A position is in that player's own grid."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reveal:
    position: int


@dataclass(frozen=True, slots=True)
class Draw:
    pass


@dataclass(frozen=True, slots=True)
class TakeDiscard:
    position: int


@dataclass(frozen=True, slots=True)
class KeepDrawn:
    position: int


@dataclass(frozen=True, slots=True)
class DiscardDrawn:
    position: int


Move = Reveal | Draw | TakeDiscard | KeepDrawn | DiscardDrawn

MOVE_NAMES: dict[type[Move], str] = {
    Reveal: "reveal",
    Draw: "draw",
    TakeDiscard: "take_discard",
    KeepDrawn: "keep_drawn",
    DiscardDrawn: "discard_drawn",
}
