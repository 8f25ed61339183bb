"""What a move that closes the round, or is the seat's last, leads to: by the real rules, over the cards not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.deals import Deals, possible_deals
from skyjo.bots.expert.encoding import symbol
from skyjo.bots.expert.last_turns import card_sums, scores_of, seats_to_come
from skyjo.bots.expert.network import Floats
from skyjo.bots.expert.standing import standing_of
from skyjo.engine import FACE_DOWN, DiscardDrawn, KeepDrawn, TakeDiscard, View

Turn = TakeDiscard | KeepDrawn | DiscardDrawn

_CERTAIN = 1000  # more than any sum of cards


class Reckoning(NamedTuple):
    """Says what each final turn leads to, by card and turn. A turn of a higher rank is better, whatever its value."""

    cards: list[int]  # that the seat holds or may draw, as symbols
    chances: list[float]
    # A rank is above 0 if every deal wins the game, below 0 if every deal loses it, and otherwise 0. A deal that was
    # not tried may end otherwise, so a winning turn ranks by its sum at worst, and a losing close by its sum at best.
    ranks: Floats
    values: NDArray[np.float64]  # on the network's scale
    is_far_ahead: bool  # on every deal, every turn has the lowest sum of the round, and the game goes on


def is_final(view: View, turn: Turn) -> bool:
    """Says whether this would be the seat's last turn of the round, because it closes or the round is closed."""
    grid = view.table.players[view.seat].grid
    return view.table.closer is not None or (grid[turn.position] == FACE_DOWN and grid.count(FACE_DOWN) == 1)


def reckon(view: View, turns: Sequence[Turn]) -> Reckoning:
    """Plays each final turn out to the count on many possible deals, and says what it is worth.

    Every turn is played on the same deals, so one that is worse than another on each is never worth more.
    """
    table, seat = view.table, view.seat
    deals = possible_deals(view, len(seats_to_come(table, seat)))
    sums = _played_out(view, turns, deals)
    scores = scores_of(sums, seat if table.closer is None else table.closer, table)

    standing = standing_of(table, seat)
    totals = np.array(standing.totals, np.float32)[:, np.newaxis, np.newaxis] + scores
    is_over, _, after = standing.outlook(totals, table.round)

    # In a game that is over, the chance is 1, 0, or a share of a tie.
    by_card = len(turns), len(deals.cards), -1
    is_won, is_lost = ((is_over & holds).reshape(by_card).all(axis=2) for holds in (after > 0.99, after < 0.01))
    own = sums[seat].reshape(by_card)
    at_best = own.min(axis=2) if table.closer is None else 0
    ranks = is_won * (_CERTAIN - own.max(axis=2)) - is_lost * (_CERTAIN + at_best)
    values = standing.reward(scores, after).reshape(by_card) @ deals.weights
    is_lowest = np.delete(sums, seat, axis=0) > sums[seat]
    return Reckoning(deals.cards, deals.chances, ranks.T, values.T, bool(is_lowest.all() and not is_over.any()))


def _played_out(view: View, turns: Sequence[Turn], deals: Deals) -> Floats:
    cards = np.tile(np.repeat(np.array(deals.cards, np.int8), len(deals.weights)), (len(turns), 1))
    cards[[isinstance(turn, TakeDiscard) for turn in turns]] = symbol(view.table.discard_pile[-1])
    positions = np.array([[turn.position] for turn in turns])
    keeps = np.array([[not isinstance(turn, DiscardDrawn)] for turn in turns])
    return card_sums(view.table, view.seat, deals, positions, cards, keeps)
