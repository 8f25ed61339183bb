"""What another player's grid shows, and what each card would do for it. A grid lasts a lap, so both are cached."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.encoding import LOWEST_CARD, SYMBOLS, VALUES, symbol
from skyjo.bots.expert.network import Floats
from skyjo.bots.scorer import MEAN_CARD, points_saved
from skyjo.engine import FACE_DOWN, Grid
from skyjo.engine.grid import face_up_cards
from skyjo.engine.lines import COLUMNS

CARDS = np.arange(LOWEST_CARD, LOWEST_CARD + VALUES, dtype=np.float32)
_ROUNDED_MEAN_CARD = round(MEAN_CARD)


class Rival(NamedTuple):
    grid: Grid
    cards: list[int]  # face up
    face_down: int
    visible: int
    rough_sum: int  # the expected sum, as a whole number


@lru_cache(maxsize=1024)
def rival_with(grid: Grid) -> Rival:
    cards, face_down = face_up_cards(grid), grid.count(FACE_DOWN)
    return Rival(grid, cards, face_down, sum(cards), sum(cards) + _ROUNDED_MEAN_CARD * face_down)


@lru_cache(maxsize=1024)
def card_effects(grid: Grid) -> Floats:
    """Two rows, by symbol: the most points that placing the card would save, and whether it would clear a column."""
    effects = np.zeros((2, SYMBOLS), np.float32)
    highest = max([MEAN_CARD if FACE_DOWN in grid else LOWEST_CARD, *rival_with(grid).cards])
    effects[0, :VALUES] = np.maximum(highest - CARDS, 0)
    for top, middle, bottom in (column.positions for column in COLUMNS):
        for odd, first, second in (top, middle, bottom), (middle, top, bottom), (bottom, top, middle):
            card = grid[first]
            if card == grid[second] and isinstance(card, int):
                effects[:, symbol(card)] = max(effects.item(symbol(card)), points_saved(grid, odd, card)), 1
    return effects


def counts_of(cards: list[int]) -> Floats:
    """How many of the cards there are of each symbol."""
    counts = [0] * SYMBOLS
    for card in cards:
        counts[card - LOWEST_CARD] += 1
    return np.array(counts, np.float32)
