"""A view in, a move out.

A bot remembers nothing and has no chance of its own, so every replica makes the same move from the same view.
"""

from skyjo.bots import easy, normal
from skyjo.engine import BotLevel, Move, View

__all__ = ["choose_move"]


def choose_move(level: BotLevel, view: View) -> Move:
    """The move of a bot of this level, for a seat that has one to make."""
    if not view.legal_moves:
        raise ValueError(f"Seat {view.seat} has no move to make.")
    if level is BotLevel.EASY:
        return easy.choose_move(view)
    return normal.choose_move(view)
