"""Two fixed opponents to measure bots against. Neither has a rule that ends its rounds."""

from skyjo.bots.scorer import SAFE_LEAD, best_move, careful_scores, plain_scores
from skyjo.engine import Move, Phase, Table, View


def public(view: View) -> Move:
    """Plays as the six-weight scorer of The-CarL/skyjo-strategy-lab, written anew from a description of it."""
    moves = view.legal_moves
    return moves[0] if view.table.phase is Phase.OPENING else best_move(moves, plain_scores(view, moves))


def careful(view: View) -> Move:
    """Plays as the public baseline does, but is wary of closing without a lead."""
    moves = view.legal_moves
    return moves[0] if view.table.phase is Phase.OPENING else best_move(moves, careful_scores(view, moves, wariness))


def wariness(_: Table, own: float, lowest_other: float) -> float:
    """Returns what closing adds to a move's score: without a safe lead, minus what doubling would cost."""
    return -max(0, own) if own + SAFE_LEAD > lowest_other else 0
