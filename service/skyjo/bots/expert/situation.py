"""The network's inputs. Each public method returns sums of first-layer rows.

Changing any input means learning the weights again.
"""

from math import sqrt

import numpy as np

from skyjo.bots.expert import scales
from skyjo.bots.expert.afterstates import Symbols
from skyjo.bots.expert.encoding import FACE_DOWN_COUNTS, HIDDEN, SYMBOLS, UNKNOWN, VALUES
from skyjo.bots.expert.last_turns import seats_to_come
from skyjo.bots.expert.lines import Columns, distinct_columns, distinct_rows
from skyjo.bots.expert.network import FIRST_UNITS, Floats, Indices, Network
from skyjo.bots.expert.rivals import CARDS, Rival, card_effects, counts_of, rival_with
from skyjo.bots.expert.standing import SPREAD_PER_ROUND, standing_of
from skyjo.bots.pace import FREE_LAPS, lap
from skyjo.bots.scorer import MEAN_CARD
from skyjo.engine import CLEARED, Clearing, Doubling, LastTurns, Rules, Table
from skyjo.engine.cards import COPIES
from skyjo.engine.deal import MAX_PLAYERS, MIN_PLAYERS
from skyjo.engine.grid import HEIGHT, WIDTH, face_up_cards

_MARKS = [0] * (SYMBOLS - VALUES)  # the symbols that are not cards have no copies and no points
_COPIES = np.array([*COPIES.values(), *_MARKS], np.float32)
_POINTS = np.array([*CARDS, *_MARKS], np.float32)
_IS_CARD = np.minimum(_COPIES, 1)
_IS_UNSEEN = np.isin(range(SYMBOLS), [HIDDEN, UNKNOWN]).astype(np.float32)

_EXTREME_VALUES = 3  # how many values count as low, and as high


class Situation:
    """Makes the network's inputs for one turn, from all that stays the same whichever move the seat makes.

    A drawn card still counts as unseen.
    """

    def __init__(self, table: Table, seat: int, network: Network) -> None:
        self._network = network
        self._table = table
        self._clearing = table.rules.clearing
        self._seat = seat
        self._turns_to_come = len(seats_to_come(table, seat))
        own, *others = table.players[seat:] + table.players[:seat]
        self._own_total = own.total
        self._totals = [player.total for player in others]
        self._rivals = [rival_with(player.grid) for player in others]  # in order of play
        self._next_counts = counts_of(self._rivals[0].cards)

        seen = [*table.discard_pile, *face_up_cards(own.grid)]
        for rival in self._rivals:
            seen += rival.cards
        unseen = _COPIES - counts_of(seen)
        self._chances: Floats = unseen / unseen.sum()
        self._mean_unseen = float(self._chances @ _POINTS)

    @property
    def chances(self) -> Floats:
        """Gives the chance of each value, among the cards that are neither face up nor in the discard pile."""
        return self._chances[:VALUES]

    def grids(self, grids: Symbols) -> Floats:
        """Encodes each grid that the seat could have after a move: its lines, and its count of face-down cards."""
        network = self._network
        counts = network.face_down_before_close if self._table.closer is None else network.face_down_after_close
        sums: Floats = counts.take((grids == HIDDEN).sum(axis=1), axis=0, mode="clip")
        cards = self._cards()
        columns, which = distinct_columns(grids, self._clearing is not Clearing.NONE)
        of_columns = self._columns(columns) + _summed(cards @ network.cards_in_columns, columns.prospects.T)
        sums += _summed(of_columns, which)
        if self._clearing is Clearing.COLUMNS_AND_ROWS:
            prospects, which = distinct_rows(grids)
            sums += _summed(_summed(cards @ network.cards_in_rows, prospects.T), which)
        return sums

    def _columns(self, columns: Columns) -> Floats:
        """Encodes each column's slots, its expected sum, and the chance that a draw completes its pair."""
        chance_of_third = self._chances[columns.pairs]
        points = _POINTS + self._mean_unseen * _IS_UNSEEN
        facts: list[Floats] = [
            points[columns.symbols].sum(axis=1) / scales.SUM,
            scales.CHANCE * chance_of_third,
            _POINTS[columns.pairs] * chance_of_third,
        ]
        sums: Floats = _summed(self._network.slots, columns.roles.T) + np.array(facts).T @ self._network.column_facts
        return sums

    def _cards(self) -> Floats:
        """Returns four facts for each symbol, each both plain and weighted by the card's points.

        They are that it is a card, the chance to draw one, whether the previous player shows one, and whether it would
        clear a line for the next.
        """
        _, wanted = card_effects(self._rivals[0].grid, self._clearing)
        shown = np.minimum(counts_of(self._rivals[-1].cards), 1)
        facts: Floats = np.array([_IS_CARD, scales.CHANCE * self._chances, shown, wanted]).T.repeat(2, axis=1)
        facts[:, 1::2] *= _POINTS[:, np.newaxis] / scales.CARD
        return facts

    def tops(self) -> Floats:
        """Encodes, by symbol, the card that a move leaves on the discard pile, and its use to the next player."""
        gains, pairs = card_effects(self._rivals[0].grid, self._clearing)
        facts = [gains / scales.CARD, pairs, np.minimum(self._next_counts, 1) * _POINTS / scales.CARD]
        sums: Floats = self._network.tops + np.array(facts, np.float32).T @ self._network.top_facts
        return sums

    def context(self) -> Floats:
        """Encodes the rules, the totals, and four rivals: the next, the lowest, the nearest to closing, the leader."""
        rivals, table = self._rivals, self._table
        order = range(len(rivals))
        projected = [total + rival.rough_sum for total, rival in zip(self._totals, rivals, strict=True)]
        lowest = min(order, key=lambda at: rivals[at].rough_sum)
        if table.closer is None:
            soonest = min(order, key=lambda at: rivals[at].face_down)
        else:
            soonest = self._rival_index(table.closer)
        chosen = (0, lowest, soonest, projected.index(min(projected)))
        described = {at: self._rival_facts(at) for at in set(chosen)}

        facts = self._round_facts() + self._game_facts(max(projected))
        facts.append(sum(map(self._expected_sum, rivals)) / len(rivals) / scales.SUM - scales.TYPICAL_GRID_SUM)
        facts.append(sum(rival.face_down for rival in rivals) / len(rivals) / scales.FACE_DOWN)
        for at in chosen:
            facts += described[at]
        _, pairs = card_effects(rivals[0].grid, self._clearing)
        facts += (self._next_counts[:VALUES] / scales.COPIES).tolist() + pairs[:VALUES].tolist()
        for at in chosen:
            facts += [rivals[at].excess / scales.SUM, rivals[at].grid.count(CLEARED) / scales.CLEARED]
        face_down = [rival.face_down for rival in rivals]
        facts += [face_down.count(count) / scales.RIVALS for count in (1, 2, 3)]
        sums: Floats = np.array(facts + _house_facts(table.rules), np.float32) @ self._network.context
        return sums

    def _round_facts(self) -> list[float]:
        table, rules, chances = self._table, self._table.rules, self.chances.tolist()
        laps = min(lap(table), FREE_LAPS)
        return [
            *(seats == len(table.players) for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1)),
            1,  # the first layer's bias
            rules.doubling is Doubling.ALWAYS,
            rules.last_turns is LastTurns.UP_TO_STARTER,
            rules.last_turns is LastTurns.NOBODY,
            table.round == rules.max_rounds,
            self._turns_to_come / len(self._rivals),
            laps / scales.LAPS,
            max(0, laps - (FREE_LAPS - scales.LATE_LAP_COUNT)) / scales.LATE_LAPS,
            self._mean_unseen - MEAN_CARD,
            scales.CHANCE * sum(chances[:_EXTREME_VALUES]) - 1,
            scales.CHANCE * sum(chances[-_EXTREME_VALUES:]) - 1,
        ]

    def _game_facts(self, highest_projected: int) -> list[float]:
        standing, played = standing_of(self._table, self._seat), self._table.round - 1
        return [
            min(played, scales.MAX_ROUNDS_PLAYED) / scales.ROUNDS,
            SPREAD_PER_ROUND / standing.spread,
            2 * standing.chance_to_win - 1,
            self._gap_to_target(self._own_total),
            self._gap_to_target(highest_projected),
        ]

    def _gap_to_target(self, total: int) -> float:
        return _clamp((self._table.rules.target_score - total) / scales.TOTAL, -1, scales.MAX_TOTAL_GAP) - 1

    def _rival_facts(self, at: int) -> list[float]:
        rival = self._rivals[at]
        effects = card_effects(rival.grid, self._clearing)
        mean_gain, chance_to_clear = (effects @ self._chances).tolist()
        face_down: list[float] = [0] * FACE_DOWN_COUNTS
        face_down[min(rival.face_down, FACE_DOWN_COUNTS - 1)] = 1
        return [
            *face_down,
            self._expected_sum(rival) / scales.SUM - scales.TYPICAL_GRID_SUM,
            mean_gain / scales.MEAN_GAIN,
            scales.CHANCE * chance_to_clear,
            at / scales.SEATS,
            at < self._turns_to_come,
            _clamp((self._totals[at] - self._own_total) / scales.TOTAL, -scales.MAX_TOTAL_GAP, scales.MAX_TOTAL_GAP),
            effects.item(0) / scales.CARD,  # what the lowest card would save
        ]

    def _expected_sum(self, rival: Rival) -> float:
        return rival.visible + self._mean_unseen * rival.face_down

    def _rival_index(self, seat: int) -> int:
        """Returns how many rivals play before that seat does."""
        return (seat - self._seat - 1) % len(self._table.players)


def _clamp(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(highest, value))


def _summed(rows: Floats, indices: Indices) -> Floats:
    """Returns, for each column of indices, the sum of the rows that it names."""
    sums: Floats = rows.reshape(-1, FIRST_UNITS).take(indices, axis=0).sum(axis=0)
    return sums


def _house_facts(rules: Rules) -> list[float]:
    """Returns the inputs that describe the house rules. All are 0 in the standard game."""
    points = rules.closer_points / scales.TOTAL
    return [
        *(rules.rows == rows for rows in range(1, HEIGHT)),
        *(rules.columns == columns for columns in range(1, WIDTH)),
        rules.clearing is Clearing.COLUMNS_AND_ROWS,
        rules.clearing is Clearing.NONE,
        rules.closer_multiplier == 1,
        1 - 2 / rules.closer_multiplier,
        points,
        sqrt(points),
    ]
