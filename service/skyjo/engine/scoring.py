"""What a round adds to each total."""

from typing import NamedTuple

from skyjo.engine.grid import Grid, visible_score
from skyjo.engine.player import Player
from skyjo.engine.rules import Doubling, Rules


class RoundScore(NamedTuple):
    """Shows how one player's round was counted, from the face-up grid to the new total."""

    grid: Grid
    card_sum: int
    doubled: bool  # multiplied by more than 1
    score: int
    total: int


class RoundResult(NamedTuple):
    """Holds the count of one round: who closed it, and each player's score in seat order."""

    round: int
    closer: int
    scores: tuple[RoundScore, ...]


def multiplier(beaten_sum: float, rules: Rules) -> int:
    """Returns what the sum of a beaten closer is multiplied by."""
    return rules.closer_multiplier if beaten_sum > 0 or rules.doubling is Doubling.ALWAYS else 1


def round_scores(players: tuple[Player, ...], closer: int, rules: Rules) -> tuple[RoundScore, ...]:
    """Scores a round, in seat order, with the penalty for a beaten closer. Every card must be face up."""
    sums = [visible_score(player.grid) for player in players]
    is_beaten = min(sums[:closer] + sums[closer + 1 :]) <= sums[closer]
    scores = []
    for seat, (player, card_sum) in enumerate(zip(players, sums, strict=True)):
        times, extra = (multiplier(card_sum, rules), rules.closer_points) if is_beaten and seat == closer else (1, 0)
        score = times * card_sum + extra
        scores.append(RoundScore(player.grid, card_sum, times > 1, score, player.total + score))
    return tuple(scores)
