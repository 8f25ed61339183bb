"""The two ways in which the engine says no."""

from enum import Enum, auto


class Invalid(ValueError):
    """Refuses a value that is wrong in any game. `field` names it, and the message begins with that name."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field} {message}")
        self.field = field


class Fault(Enum):
    """Tells a program why a change is `Illegal`, as the message tells a person."""

    GAME_OVER = auto()
    GAME_PAUSED = auto()
    SEAT_IS_BOT = auto()
    NOT_YOUR_TURN = auto()
    WRONG_PHASE = auto()
    SLOT_CLEARED = auto()
    CARD_FACE_UP = auto()


class Illegal(Exception):
    """Refuses a change that is well formed, but not allowed in this game at this moment."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def require_between(field: str, value: int, lowest: int, highest: int) -> None:
    """Raises `Invalid` for `field` unless the value is from `lowest` to `highest`, both included."""
    if not lowest <= value <= highest:
        raise Invalid(field, f"must be from {lowest} to {highest}, not {value}.")
