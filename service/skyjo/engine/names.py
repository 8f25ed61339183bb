"""How users' text is shown: as written in any script, but for what could steer a terminal or reorder a line.

The characters are listed here. `repr` and `str.isprintable` also escape spaces and joiners that scripts need, and
every character that is newer than Python's Unicode tables.
"""

import re

_CONTROLS = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u206a-\u206f\ufff9-\ufffb"
_CHANGES_OF_DIRECTION = r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_NOT_CHARACTERS = r"\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff"
_TAGS = r"\U000e0000-\U000e007f"
# Tags spell the flag of a region, such as Scotland. Anywhere else they are hidden text.
_FLAG = r"\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
_FLAG_OR_UNSAFE = re.compile(f"({_FLAG})|[{_CONTROLS}{_CHANGES_OF_DIRECTION}{_NOT_CHARACTERS}{_TAGS}]")

# This is Unicode's Default_Ignorable_Code_Point, which has the zero-width characters and the fillers.
_IGNORABLE = (
    r"\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    r"\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_BLANK_SYMBOLS = r"\u2800\U00016fe4\U0001d159"  # of Braille, Khitan and music
_NOTHING = re.compile(rf"[\s{_CONTROLS}{_IGNORABLE}{_BLANK_SYMBOLS}]*")


def shown_name(display_name: str, player_id: str) -> str:
    """Returns what to call a player: the display name, or the id if the name would show nothing.

    The choice is made here and not when the name is stored, so that every release reads a game alike.
    """
    return player_id if _NOTHING.fullmatch(display_name) else display_name


def printable(text: str) -> str:
    """Makes text safe to print, by escaping its unsafe characters. Text that would show nothing is escaped whole."""
    if _NOTHING.fullmatch(text):
        return _spelled_out(text)
    return _FLAG_OR_UNSAFE.sub(lambda found: found[1] or _spelled_out(found[0]), text)


def quoted(text: str) -> str:
    """Makes text `printable` for a message, and puts it in the quotes that `repr` would choose."""
    quote = '"' if "'" in text and '"' not in text else "'"
    return quote + printable(text.replace("\\", "\\\\").replace(quote, "\\" + quote)) + quote


def _spelled_out(text: str) -> str:
    return text.encode("unicode_escape").decode()
