"""A feed's cursors in SQLite: an entry's number and nine digits that check it, since a restore brings numbers back.

An entry that release 1.0 wrote has no stamp, and keeps the cursor that it had then, which is its number alone.
"""

from zlib import crc32

_CHECK_DIGITS = 9


def cursor_of(number: int, stamp: bytes | None) -> str:
    """The cursor of the entry that has this number and this stamp."""
    return str(number) if stamp is None else f"{number}{crc32(stamp) % 10**_CHECK_DIGITS:0{_CHECK_DIGITS}}"


def number_in(cursor: str) -> int:
    """The number of a cursor's entry, or 0 for the empty cursor."""
    return min(int(cursor[:-_CHECK_DIGITS] or cursor or 0), 2**63 - 1)
