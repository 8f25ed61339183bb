"""What another player's grid shows, and what each card would do for it. A grid lasts a lap, so both are cached."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.encoding import LOWEST_CARD, SYMBOLS, VALUES, symbol
from skyjo.bots.expert.network import Floats
from skyjo.bots.scorer import MEAN_CARD, completions, points_saved
from skyjo.engine import FACE_DOWN, Clearing, Grid
from skyjo.engine.grid import face_up_cards

CARDS = np.arange(LOWEST_CARD, LOWEST_CARD + VALUES, dtype=np.float32)
_ROUNDED_MEAN_CARD = round(MEAN_CARD)
_HIGHEST_KEPT = 4  # cards above this are worth replacing


class Rival(NamedTuple):
    """Sums up another player's grid, in the terms that the network's inputs are made from."""

    grid: Grid
    cards: list[int]  # face up
    face_down: int
    visible: int
    rough_sum: int  # the expected sum, as a whole number
    excess: int  # the points by which its cards are worth replacing


@lru_cache(maxsize=1024)
def rival_with(grid: Grid) -> Rival:
    """Returns the summary of the rival who has this grid."""
    cards, face_down = face_up_cards(grid), grid.count(FACE_DOWN)
    excess = sum(max(0, card - _HIGHEST_KEPT) for card in cards)
    return Rival(grid, cards, face_down, sum(cards), sum(cards) + _ROUNDED_MEAN_CARD * face_down, excess)


@lru_cache(maxsize=1024)
def card_effects(grid: Grid, clearing: Clearing) -> Floats:
    """Returns two rows, by symbol: the most points that the card would save there, and whether it clears a line."""
    effects = np.zeros((2, SYMBOLS), np.float32)
    highest = max([MEAN_CARD if FACE_DOWN in grid else LOWEST_CARD, *rival_with(grid).cards])
    effects[0, :VALUES] = np.maximum(highest - CARDS, 0)
    for position, card in completions(grid, clearing):
        effects[:, symbol(card)] = max(effects.item(symbol(card)), points_saved(grid, position, card, clearing)), 1
    return effects


def counts_of(cards: list[int]) -> Floats:
    """Counts the cards, by symbol."""
    counts = [0] * SYMBOLS
    for card in cards:
        counts[card - LOWEST_CARD] += 1
    return np.array(counts, np.float32)
