"""A sound player: builds columns, closes only with a lead, and spends its last turn on points alone."""

from skyjo.bots.pace import allowed_moves
from skyjo.bots.scorer import best_move, card_to_place, careful_scores, points_saved
from skyjo.engine import DiscardDrawn, Draw, Move, Phase, View
from skyjo.engine.cards import COPIES, DECK
from skyjo.engine.grid import card_positions

# A bonus for closing with a lead, before the others catch up.
PER_POINT_OF_LEAD = 0.2


def choose_move(view: View) -> Move:
    moves = allowed_moves(view)
    if view.table.phase is Phase.OPENING:
        return moves[0]
    if view.table.closer is not None:
        return best_move(moves, [_saved_in_last_turn(view, move) for move in moves])
    return best_move(moves, careful_scores(view, moves, PER_POINT_OF_LEAD))


def _saved_in_last_turn(view: View, move: Move) -> float:
    grid = view.table.players[view.seat].grid
    if isinstance(move, DiscardDrawn):
        return 0
    if isinstance(move, Draw):
        positions = card_positions(grid)
        best = {card: max(0, *(points_saved(grid, position, card) for position in positions)) for card in COPIES}
        return sum(COPIES[card] * saved for card, saved in best.items()) / len(DECK)
    return points_saved(grid, move.position, card_to_place(view))
