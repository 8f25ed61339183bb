"""Players' names that are hard to show."""

AS_WRITTEN = [
    "Ana\xa0Lopez",
    "山田\u3000花子",
    "A\u202fB\u2009C",  # narrow spaces
    "👩\u200d👩\u200d👧",
    "علی\u200cرضا",  # noqa: RUF001
    "ශ්\u200dරී",
    "สม\u200bชาย",
    "ᠲᠠᠨ\u180eᠠ",
    "❤\ufe0f葛\U000e0100",  # variation selectors
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",  # Scotland
    "Zoe\u0308",
    "\U0001fae9\U00010d50",  # of Unicode 16
]
ESCAPED = {
    "a\x1b[2J\n\x9b": r"a\x1b[2J\n\x9b",
    "a\u2028b\u2029": r"a\u2028b\u2029",
    "a\u202eb\u2067\u200f\u061c": r"a\u202eb\u2067\u200f\u061c",
    "a\U000e0068\U000e0069": r"a\U000e0068\U000e0069",  # tags, outside a flag
}
BLANK = [" ", "\t\n", "\xa0\u3000", "\u200b\u200d\ufeff", "\u3164", "\u115f\u1160", "\uffa0", "\u2800", "\ufe0f\u202e"]
