"""The lines of many grids at once, and where the network keeps what it knows of each."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skyjo.bots.expert.afterstates import Symbols
from skyjo.bots.expert.encoding import HIDDEN, SYMBOLS
from skyjo.bots.expert.network import Indices
from skyjo.bots.expert.roles import Line, pair_in, prospect, role
from skyjo.engine.grid import GRID_SIZE, HEIGHT, WIDTH
from skyjo.engine.lines import COLUMNS, ROWS

# A line's id has its symbols as digits. Each of these matrices turns a grid into the ids of its lines.
_COLUMN_IDS, _ROW_IDS = (
    np.array([SYMBOLS ** np.arange(length) @ np.eye(GRID_SIZE)[line.slots] for line in lines], np.float32)
    for lines, length in ((COLUMNS, HEIGHT), (ROWS, WIDTH))
)
_NO_PROSPECT = HIDDEN  # not a card, so it has no facts


class Columns(NamedTuple):
    """Holds the indices by which the network's inputs are looked up, with a row for each distinct column."""

    symbols: Indices
    roles: Indices  # for each slot: its role and its symbol, as one index
    prospects: Indices  # likewise
    pairs: Indices


def distinct_columns(grids: Symbols, clears: bool) -> tuple[Columns, Indices]:
    """Returns the columns that occur in the grids, and which of them each grid has."""
    ids, which = _distinct(_COLUMN_IDS @ grids.T.astype(np.float32))
    table = np.frombuffer(b"".join([_column(line_id, clears) for line_id in ids]), np.intp).reshape(len(ids), -1)
    return Columns(table[:, :HEIGHT], table[:, HEIGHT : 2 * HEIGHT], table[:, 2 * HEIGHT : -1], table[:, -1]), which


def distinct_rows(grids: Symbols) -> tuple[Indices, Indices]:
    """Returns the prospects of the rows that occur in the grids, and which of them each grid has."""
    ids, which = _distinct(_ROW_IDS @ grids.T.astype(np.float32))
    return np.frombuffer(b"".join(map(_row, ids)), np.intp).reshape(len(ids), -1), which


def _distinct(ids: np.ndarray) -> tuple[list[int], Indices]:
    distinct, which = np.unique(ids.astype(np.intp), return_inverse=True)
    return distinct.tolist(), which.reshape(ids.shape)


# The result is kept as bytes, which join many times faster than arrays do.
@lru_cache(maxsize=1 << 14)
def _column(line_id: int, clears: bool) -> bytes:
    column = _symbols(line_id, HEIGHT)
    roles = [role(column, row, clears) * SYMBOLS + slot for row, slot in enumerate(column)]
    prospects, pair = (_prospects(column), pair_in(column)) if clears else ([_NO_PROSPECT] * HEIGHT, HIDDEN)
    return np.array([*column, *roles, *prospects, pair], np.intp).tobytes()


@lru_cache(maxsize=1 << 15)
def _row(line_id: int) -> bytes:
    return np.array(_prospects(_symbols(line_id, WIDTH)), np.intp).tobytes()


def _symbols(line_id: int, length: int) -> Line:
    return tuple(line_id // SYMBOLS**digit % SYMBOLS for digit in range(length))


def _prospects(line: Line) -> list[int]:
    return [_NO_PROSPECT if (number := prospect(line, slot)) is None else number * SYMBOLS + slot for slot in line]
