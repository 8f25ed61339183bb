"""Every column that can lie on a table, numbered, and what a turn can make of it.

Here a slot is a symbol: 0 to 14 for the cards from -2 to 12, or one of three marks.
"""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.network import SLOTS, Indices
from skyjo.engine import FACE_DOWN, DiscardDrawn, KeepDrawn, Slot

LOWEST_CARD = -2
VALUES = 15
HIDDEN = 15
UNKNOWN = 16  # a card that the move being weighed will show, whatever it is
GONE = 17
SYMBOLS = 18

Column = tuple[int, ...]
EMPTY: Column = (GONE, GONE, GONE)


class Option(NamedTuple):
    kind: type[KeepDrawn | DiscardDrawn]
    row: int
    turns_up: bool  # one face-down card
    leaves: Indices  # for each card that might be held: the column's id, then the top of the discard pile


def symbol(slot: Slot) -> int:
    if isinstance(slot, int):
        return slot - LOWEST_CARD
    return HIDDEN if slot == FACE_DOWN else GONE


@cache
def options_in(column: Column) -> list[Option]:
    """Equal slots count once."""
    options = []
    for row, slot in enumerate(column):
        if slot == GONE or slot in column[:row]:
            continue
        mates = column[:row] + column[row + 1 :]
        keeps = [_leaves(mates, card, UNKNOWN if slot == HIDDEN else slot) for card in range(VALUES)]
        options.append(Option(KeepDrawn, row, slot == HIDDEN, np.array(keeps).T))
        if slot == HIDDEN:
            discards = [_leaves(mates, UNKNOWN, card) for card in range(VALUES)]
            options.append(Option(DiscardDrawn, row, True, np.array(discards).T))
    return options


def _leaves(mates: Column, shown: int, discarded: int) -> tuple[int, int]:
    if mates == (shown, shown):
        return ID_OF[EMPTY], shown
    return ID_OF[tuple(sorted((*mates, shown)))], discarded


def _pair_in(column: Column) -> int:
    """Of a sorted column. HIDDEN stands for none."""
    low, middle, high = column
    return middle if middle < VALUES and middle in (low, high) else HIDDEN


def _slot_row(column: Column, row: int) -> int:
    """The network's row for a slot, by what it holds and how it stands to its mates."""
    slot, mates, pair = column[row], column[:row] + column[row + 1 :], _pair_in(column)
    below_a_mate = any(slot < mate < VALUES for mate in mates)
    kind = 3 * below_a_mate if pair == HIDDEN else 1 + (slot == pair)
    unseen_mates = mates.count(HIDDEN) + mates.count(UNKNOWN)
    return (unseen_mates + 3 * kind + 12 * (UNKNOWN in column)) * SYMBOLS + slot


_COLUMNS = [*combinations_with_replacement(range(GONE), 3), EMPTY]
ID_OF: dict[Column, int] = {column: number for number, column in enumerate(_COLUMNS)}

# By id.
SLOT_SUMS = SLOTS[[[_slot_row(column, row) for row in range(3)] for column in _COLUMNS]].sum(axis=1)
SYMBOLS_OF = np.array(_COLUMNS)
PAIR_OF = np.array([_pair_in(column) for column in _COLUMNS])
