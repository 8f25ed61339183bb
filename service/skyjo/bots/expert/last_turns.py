"""The rest of a closed round, played out on many deals at once. The last axis of each array runs over the deals."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.afterstates import Symbols, placements, points_saved_in
from skyjo.bots.expert.deals import Deals
from skyjo.bots.expert.encoding import GONE, LOWEST_CARD
from skyjo.bots.expert.network import Floats, Indices
from skyjo.engine import CLEARED, FACE_DOWN, Clearing, Doubling, Grid, LastTurns, Table
from skyjo.engine.cards import COPIES, DECK
from skyjo.engine.grid import GRID_SIZE, HEIGHT, WIDTH

_CHANCES = np.array([*COPIES.values()]) / len(DECK)
_POSITIONS = np.arange(GRID_SIZE, dtype=np.int8).reshape(-1, 1, 1)
_AXES_OF_LINES = {Clearing.COLUMNS: (0,), Clearing.COLUMNS_AND_ROWS: (0, 1), Clearing.NONE: ()}


def seats_to_come(table: Table, seat: int) -> list[int]:
    """Returns the seats that play after this turn, in order, if the round is closed by the end of it."""
    if table.rules.last_turns is LastTurns.NOBODY:
        return []
    stop = table.starter if table.rules.last_turns is LastTurns.UP_TO_STARTER else table.closer
    seats = len(table.players)
    return [(seat + later) % seats for later in range(1, ((seat if stop is None else stop) - seat - 1) % seats + 1)]


def card_sums(
    table: Table, seat: int, deals: Deals, positions: Indices, cards: Symbols, keeps: NDArray[np.bool]
) -> Floats:
    """Plays each move and the last turns after it, and returns the sums at the count, by seat, move and deal.

    Each move keeps its card at its position, or discards it and turns that one up.
    """
    clearing, grids = table.rules.clearing, [player.grid for player in table.players]
    sums = np.empty((len(grids), *cards.shape), np.float32)
    sums[seat], tops = _turn(grids[seat], deals.grids[seat], clearing, positions, cards, keeps)
    to_come = seats_to_come(table, seat)
    for rival, drawn in zip(to_come, deals.draws, strict=True):
        best, is_kept, is_taken = _plan(grids[rival], clearing)
        cards = drawn + is_taken.take(tops) * (tops - drawn)
        sums[rival], tops = _turn(
            grids[rival], deals.grids[rival], clearing, best.take(cards), cards, is_kept.take(cards)
        )
    for rival in set(range(len(grids))) - {seat, *to_come}:
        sums[rival] = _counted(deals.grids[rival], clearing)
    return sums


def scores_of(sums: Floats, closer: int, table: Table) -> Floats:
    """Turns sums into the round's scores, by adding the penalty wherever the closer is beaten."""
    rules, closers = table.rules, sums[closer]
    is_beaten = (sums <= closers).sum(axis=0, dtype=np.int8) > 1
    multiplied = closers if rules.doubling is Doubling.ALWAYS else np.maximum(closers, 0)
    scores = sums.copy()
    scores[closer] += is_beaten * ((rules.closer_multiplier - 1) * multiplied + rules.closer_points)
    return scores


@lru_cache(maxsize=256)
def _plan(grid: Grid, clearing: Clearing) -> tuple[Indices, NDArray[np.bool], NDArray[np.bool]]:
    """Plans the last turn of a rival who plays for points.

    By card, it returns where the rival would put it, whether it would keep it after a draw, and whether it would take
    it from the discard pile.
    """
    saved = points_saved_in(placements(grid, clearing).grids, grid)
    saved[:, [slot == CLEARED for slot in grid]] = -np.inf
    most = saved.max(axis=1).round(6)
    best = np.where(most > 0, saved.argmax(axis=1), grid.index(FACE_DOWN))
    return best, most > 0, most > _CHANCES @ np.maximum(most, 0)


def _turn(
    grid: Grid, dealt: Symbols, clearing: Clearing, positions: Indices, cards: Symbols, keeps: NDArray[np.bool]
) -> tuple[NDArray[np.int16], Symbols]:
    """Plays one last turn, and returns the sum that the grid will count and the new top of the discard pile."""
    deals = dealt.shape[1]
    old = dealt.take(positions * deals + np.arange(deals))
    shown = old + keeps * (cards - old)
    placed = placements(grid, clearing)
    at = shown.astype(np.intp) * GRID_SIZE + positions
    grids = dealt[:, np.newaxis] + (positions.astype(np.int8) == _POSITIONS) * (shown - old)
    cleared, discarded = placed.cleared.take(at), cards + old - shown
    clears = cleared != GONE
    if clearing is Clearing.COLUMNS_AND_ROWS:
        # A line that clears now is gone before the count, which might have cleared one that crosses it first.
        grids[:, clears] = np.where(placed.grids.reshape(-1, GRID_SIZE)[at[clears]].T == GONE, GONE, grids[:, clears])
    return _counted(grids, clearing), discarded + clears * (cleared - discarded)


def _counted(grids: Symbols, clearing: Clearing) -> NDArray[np.int16]:
    """Returns the sums of face-up grids once their lines have cleared. The first axis runs over the positions."""
    grids = grids.reshape(HEIGHT, WIDTH, *grids.shape[1:])
    while True:
        before = grids
        for axis in _AXES_OF_LINES[clearing]:
            is_lowest = grids == grids.min(axis, keepdims=True)
            clears = (is_lowest | (grids == GONE)).all(axis, keepdims=True)
            clears &= is_lowest.sum(axis, np.int8, keepdims=True) > 1
            grids = np.maximum(grids, clears * np.int8(GONE))
        # A row that goes shortens the columns, which may then clear too.
        if clearing is not Clearing.COLUMNS_AND_ROWS or np.array_equal(grids, before):
            sums: NDArray[np.int16] = ((grids != GONE) * (grids + LOWEST_CARD)).sum((0, 1), np.int16)
            return sums
