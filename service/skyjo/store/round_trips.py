"""How long a store may take, and whether it is slow right now."""

from skyjo import timing
from skyjo.units import SECOND

# This is short enough for a caller to hear of a frozen store within three seconds.
TIMEOUT = 2 * SECOND
_SLOW = 1 * SECOND


class RoundTrips:
    """Times a connection's requests, each in `with round_trips:`. They must not overlap."""

    def __init__(self) -> None:
        self._sent_at: float | None = None
        self._slow_until = 0.0

    def __enter__(self) -> None:
        self._sent_at = timing.monotonic()

    def __exit__(self, *_: object) -> None:
        self._slow_until = timing.monotonic() + TIMEOUT if self._is_overdue() else 0.0
        self._sent_at = None

    def are_slow(self) -> bool:
        """Whether the request in flight, or one that has just ended, has taken over a second."""
        return self._is_overdue() or timing.monotonic() < self._slow_until

    def _is_overdue(self) -> bool:
        sent_at = self._sent_at
        return sent_at is not None and timing.monotonic() - sent_at > _SLOW
