"""Every column that can lie on a table, numbered, and what a turn can make of it."""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.encoding import (
    BESIDE_PAIR,
    GONE,
    HIDDEN,
    IN_PAIR,
    LOWER,
    NOT_LOWER,
    RELATIONS,
    SYMBOLS,
    UNKNOWN,
    UNSEEN_COUNTS,
    VALUES,
)
from skyjo.bots.expert.network import SLOTS, Indices
from skyjo.engine import DiscardDrawn, KeepDrawn
from skyjo.engine.grid import HEIGHT

Column = tuple[int, ...]
EMPTY: Column = (GONE, GONE, GONE)


class Option(NamedTuple):
    kind: type[KeepDrawn | DiscardDrawn]
    row: int
    turns_up: bool  # whether it leaves one face-down card fewer
    results: Indices  # for each card that might be held: the column's id, then the top of the discard pile


@cache
def options_in(column: Column) -> list[Option]:
    """The moves that change this column. Equal slots give one option between them."""
    options = []
    for row, slot in enumerate(column):
        if slot == GONE or slot in column[:row]:
            continue
        others = column[:row] + column[row + 1 :]
        keeps = [_result(others, card, UNKNOWN if slot == HIDDEN else slot) for card in range(VALUES)]
        options.append(Option(KeepDrawn, row, slot == HIDDEN, np.array(keeps).T))
        if slot == HIDDEN:
            discards = [_result(others, UNKNOWN, card) for card in range(VALUES)]
            options.append(Option(DiscardDrawn, row, True, np.array(discards).T))
    return options


def _result(others: Column, shown: int, discarded: int) -> tuple[int, int]:
    if others == (shown, shown):
        return ID_OF[EMPTY], shown
    return ID_OF[tuple(sorted((*others, shown)))], discarded


def _pair_in(column: Column) -> int:
    """The symbol that a sorted column shows twice, or HIDDEN if there is none."""
    low, middle, high = column
    return middle if middle < VALUES and middle in (low, high) else HIDDEN


def _slot_row(column: Column, row: int) -> int:
    """The network's row for a slot, by its role in the column and what it holds."""
    slot, others, pair = column[row], column[:row] + column[row + 1 :], _pair_in(column)
    if pair == HIDDEN:
        relation = LOWER if any(slot < other < VALUES for other in others) else NOT_LOWER
    else:
        relation = IN_PAIR if slot == pair else BESIDE_PAIR
    unseen_others = others.count(HIDDEN) + others.count(UNKNOWN)
    role = ((UNKNOWN in column) * RELATIONS + relation) * UNSEEN_COUNTS + unseen_others
    return role * SYMBOLS + slot


_COLUMNS = [*combinations_with_replacement(range(GONE), HEIGHT), EMPTY]
ID_OF: dict[Column, int] = {column: number for number, column in enumerate(_COLUMNS)}

# Indexed by column id.
SLOT_SUMS = SLOTS[[[_slot_row(column, row) for row in range(HEIGHT)] for column in _COLUMNS]].sum(axis=1)
SYMBOLS_OF = np.array(_COLUMNS)
PAIR_OF = np.array([_pair_in(column) for column in _COLUMNS])
