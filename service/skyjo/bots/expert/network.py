"""Two layers of ReLU units and one output. The first layer's rows come in blocks, one for each kind of input."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.encoding import FACE_DOWN_COUNTS, FACTS_PER_COLUMN, FACTS_PER_TOP, ROLES, SYMBOLS

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

FIRST_UNITS = 128
SECOND_UNITS = 32
FIXED_POINT = 4096  # the file holds each weight times this, as a little-endian int16
_SECOND_ROWS = FIRST_UNITS + 2  # one for each first unit, then the biases, then the output's weights

_weights = np.frombuffer(files(__package__).joinpath("weights.bin").read_bytes(), "<i2") / np.float32(FIXED_POINT)
_first, _second = np.split(_weights, [-_SECOND_ROWS * SECOND_UNITS])
_second = _second.reshape(-1, SECOND_UNITS)
_SECOND, _BIASES, _OUTPUT = _second[:FIRST_UNITS], _second[-2], _second[-1]

# CONTEXT takes the rows that are left.
_BLOCK_SIZES = [ROLES * SYMBOLS, FACTS_PER_COLUMN, FACE_DOWN_COUNTS, FACE_DOWN_COUNTS, SYMBOLS, FACTS_PER_TOP]
SLOTS, COLUMN_FACTS, FACE_DOWN_BEFORE_CLOSE, FACE_DOWN_AFTER_CLOSE, TOPS, TOP_FACTS, CONTEXT = np.split(
    _first.reshape(-1, FIRST_UNITS), np.cumsum(_BLOCK_SIZES)
)


def values(sums: Floats) -> Floats:
    """The output for each sum of first-layer rows along the last axis."""
    second = _relu(sums.reshape(-1, FIRST_UNITS)) @ _SECOND + _BIASES
    output: Floats = _relu(second) @ _OUTPUT
    return output.reshape(sums.shape[:-1])


def _relu(units: Floats) -> Floats:
    # numpy is twice as fast against an array as against a scalar.
    return np.maximum(units, np.zeros(units.shape, np.float32))
