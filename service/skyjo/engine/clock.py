"""The one kind of clock that a game has. It keeps no time by itself: whoever reads it brings the time."""

from typing import NamedTuple


class Clock(NamedTuple):
    """A stopwatch, in milliseconds. It can stop and go on, and nothing sets it back."""

    since: int | None = None  # when it last started, or None while it is stopped
    used: int = 0  # before that

    def reading(self, now: int) -> int:
        """Returns how long it has run in all."""
        return self.used if self.since is None else self.used + now - self.since

    def reaches(self, reading: int) -> int:
        """Returns when a running clock shows this reading."""
        assert self.since is not None, "a stopped clock reaches nothing"
        return self.since + reading - self.used

    def started(self, now: int) -> "Clock":
        """Returns the clock, running on from its reading."""
        return Clock(now, self.reading(now))

    def stopped(self, now: int) -> "Clock":
        """Returns the clock, stopped at its reading."""
        return Clock(None, self.reading(now))
