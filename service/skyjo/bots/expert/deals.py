"""Ways in which the cards that a seat has not seen may lie. Each fits the view, and all follow from it alone."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.afterstates import Symbols
from skyjo.bots.expert.encoding import HIDDEN, symbol
from skyjo.engine import View
from skyjo.engine.cards import COPIES
from skyjo.engine.grid import face_up_cards

_SHUFFLED = 540
# The cards in order of value, cut at many places, give seats their best and their worst cards, and lines that
# clear. Such deals hardly count toward an average, but they show what is possible.
_SORTED = 180
_WEIGHT_OF_SORTED = 1e-5


class Deals(NamedTuple):
    """Holds many ways in which the unseen cards may lie, for each card that the seat may hold.

    The last axis of each array runs over the deals: all those of the first card, then those of the next.
    """

    cards: list[int]  # that the seat holds or may draw, as symbols
    chances: list[float]  # of those cards
    weights: NDArray[np.float64]  # of the deals of one card; they add up to 1
    grids: Symbols  # by seat and position, with every card face up
    draws: Symbols  # what the others would draw, in order


def possible_deals(view: View, draws: int) -> Deals:
    """Deals the unseen cards in many ways: to every face-down slot, and to the next `draws` draws of the others."""
    table = view.table
    unseen = Counter(COPIES)
    unseen.subtract([*table.discard_pile, *(card for player in table.players for card in face_up_cards(player.grid))])
    recycled = Counter(table.discard_pile[:-1])  # the next draw pile
    draws_unseen = view.drawn is not None or table.draw_pile_size > 0
    drawable = Counter([view.drawn]) if view.drawn is not None else +(unseen if draws_unseen else recycled)
    cards = sorted(drawable)

    # The seat's own cards come first.
    grids = np.array([[*map(symbol, player.grid)] for player in table.players], np.int8)
    seats, positions = np.nonzero(np.roll(grids, -view.seat, axis=0) == HIDDEN)
    pools = _pools(unseen, cards, draws_unseen)
    dealt = _dealt(pools, len(seats) + draws, grids[view.seat].tolist().count(HIDDEN))
    if (lacking := len(seats) + draws - len(dealt)) > 0:
        dealt = np.concatenate([dealt, _dealt(_pools(recycled, cards, not draws_unseen), lacking, 0)])

    grids = grids[..., np.newaxis].repeat(dealt.shape[1], axis=2)
    grids[(seats + view.seat) % len(grids), positions] = dealt[: len(seats)]
    chances = [drawable[card] / drawable.total() for card in cards]
    weights = np.repeat([1, _WEIGHT_OF_SORTED], [_SHUFFLED // len(cards), _SORTED // len(cards)])
    return Deals([*map(symbol, cards)], chances, weights / weights.sum(), grids, dealt[len(seats) :])


def _pools(pile: Counter[int], cards: list[int], are_drawn_from_it: bool) -> Symbols:
    """Returns, for each card that the seat may hold, a row of the cards then left in the pile, in order of value."""
    whole = np.arange(len(COPIES), dtype=np.int8).repeat([pile[card] for card in COPIES])
    if not are_drawn_from_it:
        return np.tile(whole, (len(cards), 1))
    places = np.arange(len(whole) - 1)
    return whole[places + (places >= whole.searchsorted([[symbol(card)] for card in cards]))]


def _dealt(pools: Symbols, places: int, own: int) -> Symbols:
    """Deals from the pools, by place and deal, to as many places as they can fill. The first `own` are the seat's."""
    cards, size = pools.shape
    places, shuffled, in_order = min(places, size), _SHUFFLED // cards, _SORTED // cards
    order = np.empty((places, cards, shuffled + in_order), np.intp)
    order[..., :shuffled] = _shuffles(size)[:places, : cards * shuffled].reshape(places, cards, shuffled)
    # Each cut is dealt rising and falling. The first gives the seat the last cards, and the next seat the first.
    rising = (np.arange(places).reshape(-1, 1, 1) + np.arange(0, in_order, 2) * size // in_order - own) % size
    order[..., shuffled:] = np.concatenate([rising, size - 1 - rising], axis=2)[..., :in_order]
    order += size * np.arange(cards)[:, np.newaxis]
    return pools.take(order.reshape(places, -1))


@cache
def _shuffles(size: int) -> NDArray[np.uint8]:
    """Returns a few shuffles, each cut at every place, so that each card comes to each place about equally often."""
    generator = np.random.RandomState(size)  # whose numbers are the same in every release of numpy
    places = np.add.outer(np.arange(size), np.arange(size)) % size
    return np.hstack([generator.permutation(size).astype(np.uint8)[places] for _ in range(_SHUFFLED // size + 1)])
