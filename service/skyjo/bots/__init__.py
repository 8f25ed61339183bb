"""The bots, which choose a move from one seat's view.

A bot keeps no state and uses no randomness, so every replica makes the same move from the same view. It reads
only the cards, the rules and the play, so equal deals get equal moves whatever their names, versions and pauses.
"""

import os
from collections.abc import Callable
from functools import cache

from skyjo.bots import easy, normal
from skyjo.engine import BotLevel, Move, View

__all__ = ["choose_move", "load_expert"]

# This is read when numpy loads. The expert's matrices are too small for threads, which would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def choose_move(level: BotLevel, view: View) -> Move:
    """Returns the move that a bot of this level makes. Raises `ValueError` if the seat has none to make."""
    if not view.legal_moves:
        raise ValueError(f"Seat {view.seat} has no move to make.")
    if level is BotLevel.EASY:
        return easy.choose_move(view)
    if level is BotLevel.NORMAL:
        return normal.choose_move(view)
    return load_expert()(view)


@cache
def load_expert() -> Callable[[View], Move]:
    """Imports the expert, and returns its `choose_move`.

    Only the expert needs numpy, which takes a tenth of a second to load. A server does that before it listens.
    """
    from skyjo.bots import expert

    return expert.choose_move
