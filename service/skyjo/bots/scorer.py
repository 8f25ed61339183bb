"""A score for each move, in points saved.

The formulas and six weights of `plain_scores` are those of the scorer in The-CarL/skyjo-strategy-lab.
"""

from collections.abc import Sequence

from skyjo.engine import CLEARED, FACE_DOWN, DiscardDrawn, Draw, Grid, Move, Slot, View
from skyjo.engine.cards import COPIES, DECK
from skyjo.engine.grid import GRID_SIZE, WIDTH, face_up_cards, visible_score
from skyjo.engine.lines import COLUMNS

MEAN_CARD = sum(DECK) / len(DECK)

LEAST_FOR_DRAW = 1.7061
DRAW_BELOW_HIGHEST = 3.2558
PER_PAIR_POINT = 0.7307
FOR_COVERING = 0.477
FOR_REVEALING = 2.975
PER_LATE_CARD = -1.2447

LATE_BELOW = 4  # face-down cards
LEAST_FOR_REVEALING = 0.05
SAFE_LEAD = 4

_REST_OF_COLUMN = [
    tuple(at for at in COLUMNS[position % WIDTH].positions if at != position) for position in range(GRID_SIZE)
]


def best_move(moves: Sequence[Move], scores: list[float]) -> Move:
    """The first move with the highest score."""
    return moves[scores.index(max(scores))]


def card_to_place(view: View) -> int:
    return view.table.discard_pile[-1] if view.drawn is None else view.drawn


def expected_sum(grid: Grid) -> float:
    return visible_score(grid) + MEAN_CARD * grid.count(FACE_DOWN)


def plain_scores(view: View, moves: Sequence[Move]) -> list[float]:
    """From the seat's own grid alone."""
    grid = view.table.players[view.seat].grid
    card = card_to_place(view)
    late_penalty = PER_LATE_CARD * max(0, LATE_BELOW - grid.count(FACE_DOWN))
    scores = []
    for move in moves:
        if isinstance(move, Draw):
            scores.append(max(LEAST_FOR_DRAW, max(face_up_cards(grid), default=0) - DRAW_BELOW_HIGHEST))
        elif isinstance(move, DiscardDrawn):
            scores.append(max(LEAST_FOR_REVEALING, FOR_REVEALING + _clearing_bonus(grid, move.position) + late_penalty))
        else:
            scores.append(_placing_score(grid, move.position, card, late_penalty))
    return scores


def careful_scores(view: View, moves: Sequence[Move], per_point_of_lead: float = 0) -> list[float]:
    """The plain scores, with a penalty for closing without a safe lead, and a bonus for each point beyond one."""
    scores = plain_scores(view, moves)
    grids = [player.grid for player in view.table.players]
    grid = grids.pop(view.seat)
    if view.table.closer is not None or grid.count(FACE_DOWN) != 1:
        return scores
    lowest_other = min(map(expected_sum, grids))
    for number, move in enumerate(moves):
        if isinstance(move, Draw) or grid[move.position] != FACE_DOWN:
            continue
        own = expected_sum(grid)
        if not isinstance(move, DiscardDrawn):
            own -= points_saved(grid, move.position, card_to_place(view))
        if own + SAFE_LEAD > lowest_other:
            scores[number] -= max(0, own)
        else:
            scores[number] += per_point_of_lead * (lowest_other - own - SAFE_LEAD)
    return scores


def points_saved(grid: Grid, position: int, card: int) -> float:
    """How far the expected sum falls when the card is placed."""
    old = grid[position]
    assert old != CLEARED
    first, second = _rest_of_column(grid, position)
    return (MEAN_CARD if old == FACE_DOWN else old) - card + (3 * card if first == second == card else 0)


def _rest_of_column(grid: Grid, position: int) -> tuple[Slot, Slot]:
    first, second = _REST_OF_COLUMN[position]
    return grid[first], grid[second]


def _placing_score(grid: Grid, position: int, card: int, late_penalty: float) -> float:
    old = grid[position]
    others = _rest_of_column(grid, position)
    pairs = -max(0, card) if others == (card, card) else _pair_points(card, others) - _pair_points(old, others)
    covering = FOR_COVERING + late_penalty if old == FACE_DOWN else 0
    return points_saved(grid, position, card) + PER_PAIR_POINT * pairs + covering


def _pair_points(slot: Slot, others: tuple[Slot, Slot]) -> int:
    return slot if slot in others and isinstance(slot, int) and slot > 0 else 0


def _clearing_bonus(grid: Grid, position: int) -> float:
    """The points that turning up this card is expected to save by clearing its column."""
    first, second = _rest_of_column(grid, position)
    return 3 * first * COPIES[first] / len(DECK) if first == second and isinstance(first, int) else 0
