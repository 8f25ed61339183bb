"""How slots and columns are numbered for the network.

Here a slot is a symbol: 0 to 14 for the cards from -2 to 12, or one of three marks.
"""

from skyjo.engine import FACE_DOWN, Slot

LOWEST_CARD = -2
VALUES = 15
HIDDEN = 15
UNKNOWN = 16  # a card that the move being weighed will show, whatever it is
GONE = 17
SYMBOLS = 18

# How a slot compares with the rest of its column. The first and the last are for a column without a pair.
RELATIONS = 4
NOT_LOWER, BESIDE_PAIR, IN_PAIR, LOWER = range(RELATIONS)
UNSEEN_COUNTS = 3  # 0, 1 or 2 of the column's other slots
# A slot's role: whether its column holds UNKNOWN, its relation, and its count of unseen others.
ROLES = 2 * RELATIONS * UNSEEN_COUNTS

FACE_DOWN_COUNTS = 11  # 0 to 10, since the opening turns up two cards
FACTS_PER_COLUMN = 3  # see Situation.columns
FACTS_PER_TOP = 3  # see Situation.tops


def symbol(slot: Slot) -> int:
    if isinstance(slot, int):
        return slot - LOWEST_CARD
    return HIDDEN if slot == FACE_DOWN else GONE
