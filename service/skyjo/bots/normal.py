"""The normal bot plays soundly: it builds lines, is wary of closing, and spends its last turn on points alone."""

from math import sqrt

from skyjo.bots.pace import allowed_moves
from skyjo.bots.scorer import SAFE_LEAD, best_move, card_to_place, careful_scores, closers_penalty, points_saved
from skyjo.engine import DiscardDrawn, Draw, LastTurns, Move, Phase, Table, View
from skyjo.engine.cards import COPIES, DECK
from skyjo.engine.grid import card_positions

# These reward closing: with a lead, before the others catch up, and where it leaves them no last turn.
PER_POINT_OF_LEAD = 0.2
FOR_DENYING_A_TURN = 3


def choose_move(view: View) -> Move:
    """Opens its first cards, then makes the move that the scorer rates highest, or in a last turn saves the most."""
    moves = allowed_moves(view)
    if view.table.phase is Phase.OPENING:
        return moves[0]
    if view.table.closer is not None:
        return best_move(moves, [_saved_in_last_turn(view, move) for move in moves])
    return best_move(moves, careful_scores(view, moves, _for_closing))


def _for_closing(table: Table, own: float, lowest_other: float) -> float:
    """Returns what closing adds to a move's score: a bonus with enough of a lead, and otherwise the penalty."""
    rules = table.rules
    penalty = max(0, closers_penalty(own, rules))
    safe_lead, bonus = (0, FOR_DENYING_A_TURN) if rules.last_turns is LastTurns.NOBODY else (SAFE_LEAD, 0)
    # More lead is needed if more than a doubling is at stake. In the last round, any penalty is likely to decide.
    needed = safe_lead + (0 if table.round == rules.max_rounds else sqrt(max(0, penalty - max(0, own))))
    return bonus + (-penalty if own + needed > lowest_other else PER_POINT_OF_LEAD * (lowest_other - own - needed))


def _saved_in_last_turn(view: View, move: Move) -> float:
    grid, clearing = view.table.players[view.seat].grid, view.table.rules.clearing
    if isinstance(move, DiscardDrawn):
        return 0
    if isinstance(move, Draw):
        positions = card_positions(grid)
        best = {card: max(0, *(points_saved(grid, at, card, clearing) for at in positions)) for card in COPIES}
        return sum(COPIES[card] * saved for card, saved in best.items()) / len(DECK)
    return points_saved(grid, move.position, card_to_place(view), clearing)
