"""How slots are numbered for the network, and how many inputs it has of each kind.

Here a slot is a symbol: 0 to 14 for the cards from -2 to 12, or one of three marks.
"""

from skyjo.engine import CLEARED, FACE_DOWN, Slot

LOWEST_CARD = -2
VALUES = 15
HIDDEN = 15
UNKNOWN = 16  # a card that the move being weighed will show, whatever it is
GONE = 17
SYMBOLS = 18

FACE_DOWN_COUNTS = 11  # 0 to 10; after an opening of one card, 11 count as 10

# `Situation` says what these facts are.
FACTS_PER_COLUMN = 3
FACTS_PER_CARD = 8
FACTS_PER_TOP = 3
CONTEXT_FACTS = 149

_SYMBOL_OF: dict[Slot, int] = {LOWEST_CARD + number: number for number in range(VALUES)}
_SYMBOL_OF[FACE_DOWN], _SYMBOL_OF[CLEARED] = HIDDEN, GONE
symbol = _SYMBOL_OF.__getitem__
