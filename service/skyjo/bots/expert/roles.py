"""How each slot stands in its column and its row. A line is a tuple of symbols."""

from skyjo.bots.expert.encoding import GONE, HIDDEN, UNKNOWN, VALUES

Line = tuple[int, ...]

# A relation compares a slot with the rest of a column of three. The first and last are for a column without a pair.
_RELATIONS = 4
_NOT_LOWER, _BESIDE_PAIR, _IN_PAIR, _LOWER = range(_RELATIONS)
_UNSEEN_COUNTS = 3  # 0, 1 or 2 of the column's other slots
# In a column of three, a role joins whether it holds UNKNOWN, the slot's relation, and its count of unseen others.
ROLES = 2 * _RELATIONS * _UNSEEN_COUNTS

# In a shorter column, a role says what the slot lies beside.
SHORT_ROLES = 5
_ALONE, _BESIDE_HIDDEN, _BESIDE_UNKNOWN, _BESIDE_HIGHER, _BESIDE_LOWER = range(ROLES, ROLES + SHORT_ROLES)

_LACKS = 6  # a line of two, three or four lacks one to three cards
PROSPECTS = 2 * _LACKS  # with no unseen card, and with some


def pair_in(column: Line) -> int:
    """Returns the card that the column shows twice, as a symbol, or HIDDEN if there is none."""
    low, middle, high = sorted(column)
    return middle if middle < VALUES and middle in (low, high) else HIDDEN


def role(column: Line, row: int, clears: bool) -> int:
    """Numbers how a slot stands among the others of its column. Where nothing clears, each card counts as alone."""
    slot, others = column[row], column[:row] + column[row + 1 :]
    if not clears:
        return _ALONE
    if 0 < column.count(GONE) < len(column):
        other = GONE if slot == GONE else min(others)
        beside_card = _BESIDE_HIGHER if other > slot else _BESIDE_LOWER
        return {GONE: _ALONE, HIDDEN: _BESIDE_HIDDEN, UNKNOWN: _BESIDE_UNKNOWN}.get(other, beside_card)
    if (pair := pair_in(column)) == HIDDEN:
        relation = _LOWER if any(slot < other < VALUES for other in others) else _NOT_LOWER
    else:
        relation = _IN_PAIR if slot == pair else _BESIDE_PAIR
    unseen_others = others.count(HIDDEN) + others.count(UNKNOWN)
    return ((UNKNOWN in column) * _RELATIONS + relation) * _UNSEEN_COUNTS + unseen_others


def prospect(line: Line, slot: int) -> int | None:
    """Numbers how far the line is from clearing in the value of one of its cards. None means that it never can."""
    length = len(line) - line.count(GONE)
    if slot >= VALUES or length == 1:
        return None
    has_unseen = HIDDEN in line or UNKNOWN in line
    return has_unseen * _LACKS + (length - 1) * (length - 2) // 2 + line.count(slot) - 1
