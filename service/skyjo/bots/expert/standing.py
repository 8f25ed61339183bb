"""What totals are worth: the chance to win the game, and the reward that the network learned to expect of a round."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.network import Floats
from skyjo.engine import Rules, Table

SPREAD_PER_ROUND = 10  # points by which one round may change a lead
_POINTS_PER_ROUND = 20
_EXTRA_ROUNDS = 0.75  # the last round overshoots the target score

_PER_POINT = 0.008  # so that points still matter in a game that is all but won or lost
_HARSHNESS = 20  # a penalty harsher than doubling by this many points halves that, lest it outweigh winning
_TYPICAL_CLOSING_SUM = 10  # on which the harshness of a multiplier is judged
_DEVIATION_FLOOR = 0.15  # added to the standard deviation that divides a reward, which is near 0 in a lopsided game
_NO_SPREAD = 0.01  # leaves no chance to a total that is a point behind


class Outlook(NamedTuple):
    """Says how the game looks for a seat, for each set of totals."""

    is_over: NDArray[np.bool]
    spread: Floats  # the points by which the rounds to come may change a lead
    chance_to_win: Floats  # exact once the game is over


class InterimStanding:
    """Judges a seat's place in the game before this round is counted, and what the count would do for it.

    The first axis of totals and scores runs over the seats.
    """

    def __init__(self, rules: Rules, played: int, totals: tuple[int, ...], seat: int, rivals: tuple[int, ...]) -> None:
        self._rules, self._seat, self._contenders = rules, seat, [seat, *rivals]
        self.totals = totals
        _, spread, chance_to_win = self.outlook(np.array(totals, np.float32), played)
        self.spread, self.chance_to_win = float(spread), float(chance_to_win)

    def outlook(self, totals: Floats, played: int) -> Outlook:
        """Estimates the chance to win with these totals after `played` rounds. A lead counts for more near the end."""
        rules = self._rules
        to_target = rules.target_score - totals.max(axis=0)
        most_rounds = rules.max_rounds - played if rules.max_rounds else np.inf
        is_over = (to_target <= 0) | (most_rounds == 0)
        rounds_left = ~is_over * np.minimum(to_target / _POINTS_PER_ROUND + _EXTRA_ROUNDS, most_rounds)
        spread = np.maximum(SPREAD_PER_ROUND * np.sqrt(rounds_left), _NO_SPREAD)
        contenders = totals[self._contenders]
        # The limit keeps clear of subnormal numbers, which are slow.
        odds = np.exp(np.maximum((contenders.min(axis=0) - contenders) / spread, -50))
        return Outlook(is_over, spread, odds[0] / odds.sum(axis=0))

    def reward(self, scores: Floats, chance_after: Floats) -> Floats:
        """Returns what a round did for the chance to win, on a scale that is alike in close and lopsided games."""
        before = self.chance_to_win
        gained = (chance_after - before) / (sqrt(before * (1 - before)) + _DEVIATION_FLOOR)
        lead = (scores.sum(axis=0) - len(scores) * scores[self._seat]) / (len(scores) - 1)
        reward: Floats = gained + _per_point(self._rules) * lead
        return reward


def per_point_saved(rules: Rules) -> float:
    """Returns what to add to the network's value for each point that a move saves.

    Under a harsh penalty the network hardly values points, and would waste them. This makes up for it.
    """
    return _PER_POINT - _per_point(rules)


def _per_point(rules: Rules) -> float:
    extra_penalty = _TYPICAL_CLOSING_SUM * max(0, rules.closer_multiplier - 2) + rules.closer_points
    return _PER_POINT / (1 + extra_penalty / _HARSHNESS)


def standing_of(table: Table, seat: int) -> InterimStanding:
    """Returns the seat's standing at this table. A player who has left can still end the game, but cannot win it."""
    rivals = tuple(number for number, player in enumerate(table.players) if number != seat and not player.has_left)
    return _standing(table.rules, table.round - 1, tuple(player.total for player in table.players), seat, rivals)


_standing = lru_cache(maxsize=1024)(InterimStanding)
