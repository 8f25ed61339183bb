"""A score for each move, in points saved.

Under the standard rules, the formulas and six weights of `plain_scores` are those of the scorer in
The-CarL/skyjo-strategy-lab.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations

from skyjo.engine import CLEARED, FACE_DOWN, Clearing, DiscardDrawn, Draw, Grid, Move, Rules, Slot, Table, View
from skyjo.engine.cards import COPIES, DECK
from skyjo.engine.grid import GRID_SIZE, face_up_cards, visible_score, with_card
from skyjo.engine.lines import LINES, after_clearing
from skyjo.engine.scoring import multiplier

MEAN_CARD = sum(DECK) / len(DECK)

LEAST_FOR_DRAW = 1.7061
DRAW_BELOW_HIGHEST = 3.2558
PER_PAIR_POINT = 0.7307
FOR_COVERING = 0.477
FOR_REVEALING = 2.975
PER_LATE_CARD = -1.2447

LATE_BELOW = 4  # face-down cards, of twelve
LEAST_FOR_REVEALING = 0.05
SAFE_LEAD = 4
PAIR_WEIGHTS = {1: 1, 2: 0.25}  # by how many cards the line still needs

# This lists, for each position, the lines that it is in and its index in each.
_LINES_THROUGH = {
    clearing: [
        [(line.slots, line.positions.index(at)) for line in lines if at in line.positions] for at in range(GRID_SIZE)
    ]
    for clearing, lines in LINES.items()
}


def best_move(moves: Sequence[Move], scores: list[float]) -> Move:
    """Returns the move with the highest score, and of equals the first."""
    return moves[scores.index(max(scores))]


def card_to_place(view: View) -> int:
    """Returns the card that a swap would put into the grid: the drawn one, or else the top discard."""
    return view.table.discard_pile[-1] if view.drawn is None else view.drawn


def expected_sum(grid: Grid) -> float:
    """Estimates a grid's sum, by counting each face-down card as the deck's mean."""
    return visible_score(grid) + MEAN_CARD * grid.count(FACE_DOWN)


def plain_scores(view: View, moves: Sequence[Move]) -> list[float]:
    """Scores each move by what it does for the seat's own grid, with no look at the other grids."""
    grid, rules = view.table.players[view.seat].grid, view.table.rules
    card = card_to_place(view)
    late_penalty = PER_LATE_CARD * max(0, LATE_BELOW * rules.cards_per_grid / GRID_SIZE - grid.count(FACE_DOWN))
    scores = []
    for move in moves:
        if isinstance(move, Draw):
            scores.append(max(LEAST_FOR_DRAW, max(face_up_cards(grid), default=0) - DRAW_BELOW_HIGHEST))
        elif isinstance(move, DiscardDrawn):
            bonus = _clearing_bonus(grid, move.position, rules.clearing)
            scores.append(max(LEAST_FOR_REVEALING, FOR_REVEALING + bonus + late_penalty))
        else:
            scores.append(_placing_score(grid, move.position, card, rules.clearing, late_penalty))
    return scores


def careful_scores(
    view: View, moves: Sequence[Move], for_closing: Callable[[Table, float, float], float]
) -> list[float]:
    """Scores each move as `plain_scores` does, and weighs the risk of those that close the round.

    Such a move also gets `for_closing` of the table, the seat's expected sum after it, and the lowest other expected
    sum.
    """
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
            own -= points_saved(grid, move.position, card_to_place(view), view.table.rules.clearing)
        scores[number] += for_closing(view.table, own, lowest_other)
    return scores


def closers_penalty(card_sum: float, rules: Rules) -> float:
    """Returns what being beaten adds to the score of a closer with this sum."""
    return (multiplier(card_sum, rules) - 1) * card_sum + rules.closer_points


def points_saved(grid: Grid, position: int, card: int, clearing: Clearing) -> float:
    """Returns how far the expected sum falls when the card is placed there, counting the lines that it clears."""
    old = grid[position]
    assert old != CLEARED
    saved = (MEAN_CARD if old == FACE_DOWN else old) - card
    for line, _ in _LINES_THROUGH[clearing][position]:
        if card in grid[line]:
            _, cleared = after_clearing(with_card(grid, position, card), clearing)
            return saved + sum(sum(cards) for _, cards in cleared)
    return saved


@lru_cache(maxsize=1024)
def completions(grid: Grid, clearing: Clearing) -> list[tuple[int, int]]:
    """Returns each position at which a card would clear a line, with that card."""
    found = []
    for line in LINES[clearing]:
        cards = [slot for slot in grid[line.slots] if slot != CLEARED]
        if len(set(cards)) == 2:
            for odd, card in permutations(dict.fromkeys(cards)):
                if cards.count(odd) == 1 and isinstance(card, int):
                    found.append((line.positions[grid[line.slots].index(odd)], card))
    return found


def _placing_score(grid: Grid, position: int, card: int, clearing: Clearing, late_penalty: float) -> float:
    pairs = 0.0
    for line, index in _LINES_THROUGH[clearing][position]:
        pairs += _pair_points_gained(grid[line], index, card)
    covering = FOR_COVERING + late_penalty if grid[position] == FACE_DOWN else 0
    return points_saved(grid, position, card, clearing) + PER_PAIR_POINT * pairs + covering


@lru_cache(maxsize=8192)
def _pair_points_gained(line: tuple[Slot, ...], index: int, card: int) -> float:
    return _pair_points(with_card(line, index, card)) - _pair_points(line)


@lru_cache(maxsize=8192)
def _pair_points(line: tuple[Slot, ...]) -> float:
    """Returns what the equal cards are worth in a line that has yet to clear."""
    size = len(line) - line.count(CLEARED)
    pairs = (card for card in face_up_cards(line) if card > 0 and line.count(card) > 1)
    return max((card * PAIR_WEIGHTS.get(size - line.count(card), 0) for card in pairs), default=0)


def _clearing_bonus(grid: Grid, position: int, clearing: Clearing) -> float:
    """Returns the points that turning up this card is expected to save by clearing a line."""
    bonus = 0.0
    for line, _ in _LINES_THROUGH[clearing][position]:
        if grid[line].count(FACE_DOWN) == 1 and len(set(cards := face_up_cards(grid[line]))) == 1:
            bonus += (len(cards) + 1) * cards[0] * COPIES[cards[0]] / len(DECK)
    return bonus
