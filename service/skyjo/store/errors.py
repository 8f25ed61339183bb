"""The ways in which a store can fail."""


class StoreError(Exception):
    """Any failure of a store."""


class Unavailable(StoreError):
    """The store gave no answer. A write may still have landed."""


class Misconfigured(Unavailable):
    """The store's URL, credentials, settings or version are wrong, and waiting does not help."""


class Unsupported(Unavailable):
    """The store lacks a command. What does not need it still works."""


class Full(StoreError):
    """The store has no room. Nothing was written."""


class Damaged(StoreError):
    """What is stored for a game is not what was written. Nothing was changed."""


class BadCursor(StoreError):
    """No feed can have given out this cursor."""


class CursorExpired(StoreError):
    """Entries after the cursor are gone, or it is of another history: the store was restored, replaced or copied."""
