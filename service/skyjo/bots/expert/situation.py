"""What the network is told. Each method returns sums of first-layer rows.

Inputs are scaled to lie near -1 to 1. Changing any of them means learning the weights again.
"""

from math import exp, sqrt

import numpy as np

from skyjo.bots.expert import network
from skyjo.bots.expert.columns import GONE, HIDDEN, PAIR_OF, SLOT_SUMS, SYMBOLS_OF, VALUES
from skyjo.bots.expert.network import Floats, Indices
from skyjo.bots.expert.rivals import CARDS, Rival, counts_of, rival_with, uses_to
from skyjo.bots.pace import FREE_LAPS, lap
from skyjo.bots.scorer import MEAN_CARD
from skyjo.engine import Doubling, LastTurns, Table
from skyjo.engine.cards import COPIES
from skyjo.engine.deal import MAX_PLAYERS, MIN_PLAYERS
from skyjo.engine.grid import face_up_cards

_COPIES = np.array([*COPIES.values(), 0, 0, 0], np.float32)
_POINTS = np.array([*CARDS, 0, 0, 0], np.float32)
_VISIBLE = _POINTS[SYMBOLS_OF].sum(axis=1)
_UNSEEN = ((SYMBOLS_OF >= HIDDEN) & (SYMBOLS_OF < GONE)).sum(axis=1, dtype=np.float32)
_FACE_DOWN_COUNTS = 11


class Situation:
    """All that stays the same whichever move the seat makes. A drawn card still counts as unseen."""

    def __init__(self, table: Table, seat: int) -> None:
        self._table = table
        self._seat = seat
        own, *others = table.players[seat:] + table.players[:seat]
        self._own_total = own.total
        self._totals = [player.total for player in others]
        self._rivals = [rival_with(player.grid) for player in others]  # in order of play
        self._next_shows = counts_of(self._rivals[0].cards)

        seen = [*table.discard_pile, *face_up_cards(own.grid)]
        for rival in self._rivals:
            seen += rival.cards
        unseen = _COPIES - counts_of(seen)
        self._chances: Floats = unseen / unseen.sum()
        self._mean = float(self._chances @ _POINTS)

    @property
    def chances(self) -> Floats:
        """Of each value, among the cards that are neither on show nor in the discard pile."""
        return self._chances[:VALUES]

    def columns(self, ids: Indices) -> Floats:
        """A column's slots, its expected sum, and the chance that a draw completes its pair."""
        pairs = PAIR_OF[ids]
        third = self._chances[pairs]
        facts = np.empty((*ids.shape, 3), np.float32)
        facts[..., 0] = (_VISIBLE[ids] + self._mean * _UNSEEN[ids]) / 20
        facts[..., 1] = 5 * third
        facts[..., 2] = _POINTS[pairs] * third
        sums: Floats = SLOT_SUMS.take(ids, axis=0)
        sums += (facts.reshape(-1, 3) @ network.COLUMN_FACTS).reshape(sums.shape)
        return sums

    def face_down(self, counts: list[int]) -> Floats:
        return network.FACE_DOWN_COUNTS[0 if self._table.closer is None else _FACE_DOWN_COUNTS :].take(counts, axis=0)

    def tops(self) -> Floats:
        """By symbol: the card left on the discard pile, and its use to the next player."""
        gains, pairs = uses_to(self._rivals[0].grid)
        facts = np.array([gains / 10, pairs, np.minimum(self._next_shows, 1) * _POINTS / 10])
        sums: Floats = network.TOPS + facts.T @ network.TOP_FACTS
        return sums

    def context(self) -> Floats:
        """The rules, the totals, and four rivals: the next, the lowest, the nearest to closing, and the leader."""
        rivals, table = self._rivals, self._table
        order = range(len(rivals))
        projected = [total + rival.rough_sum for total, rival in zip(self._totals, rivals, strict=True)]
        lowest = min(order, key=lambda at: rivals[at].rough_sum)
        soonest = min(order, key=lambda at: rivals[at].face_down) if table.closer is None else self._at(table.closer)
        chosen = (0, lowest, soonest, projected.index(min(projected)))
        described = {at: self._of_rival(at) for at in set(chosen)}

        facts = self._of_round() + self._of_game(max(projected))
        facts.append(sum(map(self._expected_sum, rivals)) / len(rivals) / 20 - 1.5)
        facts.append(sum(rival.face_down for rival in rivals) / len(rivals) / 5)
        for at in chosen:
            facts += described[at]
        _, pairs = uses_to(rivals[0].grid)
        inputs = np.concatenate([np.array(facts, np.float32), self._next_shows[:VALUES] / 2, pairs[:VALUES]])
        sums: Floats = inputs @ network.CONTEXT
        return sums

    def _of_round(self) -> list[float]:
        table, rules, chances = self._table, self._table.rules, self.chances.tolist()
        laps = min(lap(table), FREE_LAPS)
        return [
            *(seats == len(table.players) for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1)),
            1,
            rules.doubling is Doubling.ALWAYS,
            rules.last_turns is LastTurns.UP_TO_STARTER,
            rules.last_turns is LastTurns.NOBODY,
            table.round == rules.max_rounds,
            self._last_turns_to_come() / len(self._rivals),
            laps / 15,
            max(0, laps - (FREE_LAPS - 8)) / 4,
            self._mean - MEAN_CARD,
            5 * sum(chances[:3]) - 1,
            5 * sum(chances[-3:]) - 1,
        ]

    def _of_game(self, highest_projected: int) -> list[float]:
        rules, played = self._table.rules, self._table.round - 1
        totals = [self._own_total, *self._totals]
        rounds_left = (rules.target_score - max(totals)) / 20 + 0.75
        if rules.max_rounds:
            rounds_left = min(rounds_left, rules.max_rounds - played)
        # A lead counts for more as the end comes nearer.
        lowest, spread = min(totals), 10 * sqrt(rounds_left)
        odds = [exp((lowest - total) / spread) for total in totals]
        return [
            min(played, 10) / 5,
            10 / spread,
            2 * odds[0] / sum(odds) - 1,
            *(_clamp((rules.target_score - total) / 40, -1, 2.5) - 1 for total in (totals[0], highest_projected)),
        ]

    def _of_rival(self, at: int) -> list[float]:
        rival = self._rivals[at]
        uses = uses_to(rival.grid)
        mean_gain, chance_to_clear = (uses @ self._chances).tolist()
        face_down: list[float] = [0] * _FACE_DOWN_COUNTS
        face_down[rival.face_down] = 1
        return [
            *face_down,
            self._expected_sum(rival) / 20 - 1.5,
            mean_gain / 4,
            5 * chance_to_clear,
            at / 4,
            at < self._last_turns_to_come(),
            _clamp((self._totals[at] - self._own_total) / 40, -2.5, 2.5),
            uses.item(0) / 10,
        ]

    def _expected_sum(self, rival: Rival) -> float:
        return rival.visible + self._mean * rival.face_down

    def _at(self, seat: int) -> int:
        """How many rivals play before that seat does."""
        return (seat - self._seat - 1) % len(self._table.players)

    def _last_turns_to_come(self) -> int:
        """How many turns follow this one, if the round is closed by the end of it."""
        table = self._table
        if table.rules.last_turns is LastTurns.NOBODY:
            return 0
        stop = table.starter if table.rules.last_turns is LastTurns.UP_TO_STARTER else table.closer
        return self._at(self._seat if stop is None else stop)


def _clamp(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(highest, value))
