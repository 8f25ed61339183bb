"""What a round adds to each total."""

from typing import NamedTuple

from skyjo.engine.grid import Grid, visible_score
from skyjo.engine.player import Player
from skyjo.engine.rules import Doubling


class RoundScore(NamedTuple):
    grid: Grid
    card_sum: int
    doubled: bool
    score: int
    total: int


class RoundResult(NamedTuple):
    round: int
    closer: int
    scores: tuple[RoundScore, ...]


def is_doubled(closer_sum: int, best_other_sum: int, doubling: Doubling) -> bool:
    return best_other_sum <= closer_sum and (closer_sum > 0 or doubling is Doubling.ALWAYS)


def round_scores(players: tuple[Player, ...], closer: int, doubling: Doubling) -> tuple[RoundScore, ...]:
    """In seat order, for grids with every card face up."""
    sums = [visible_score(player.grid) for player in players]
    closer_pays = is_doubled(sums[closer], min(sums[:closer] + sums[closer + 1 :]), doubling)
    scores = []
    for seat, (player, card_sum) in enumerate(zip(players, sums, strict=True)):
        doubled = closer_pays and seat == closer
        score = 2 * card_sum if doubled else card_sum
        scores.append(RoundScore(player.grid, card_sum, doubled, score, player.total + score))
    return tuple(scores)
