"""What is sent again, how soon, and for how long."""

import random
import time

from grpc import StatusCode

from ._errors import SkyjoError

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0
# With less time left, another attempt would time out and hide the last real error.
_SHORTEST_ATTEMPT = 0.25


def changed_nothing(error: SkyjoError) -> bool:
    return error.status is StatusCode.RESOURCE_EXHAUSTED and error.retry_after is not None


def outcome_is_unknown(error: SkyjoError) -> bool:
    # A stream that a proxy resets shows as one of these. The server's own errors have a reason.
    was_reset = error.status in (StatusCode.INTERNAL, StatusCode.CANCELLED) and not error.reason
    return was_reset or error.status in (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)


class Retries:
    """The attempts of one call, or of a watch during one outage."""

    def __init__(self, timeout: float, *, is_repeatable: bool = True) -> None:
        self._deadline = time.monotonic() + timeout
        self._is_repeatable = is_repeatable
        self._backoff = _FIRST_PAUSE

    @property
    def time_left(self) -> float:
        return self._deadline - time.monotonic()

    def pause_after(self, error: SkyjoError) -> float:
        """The seconds to wait before the next attempt. Raises the error if there is to be none."""
        pause = (error.retry_after or 0) + self._backoff * random.uniform(0.5, 1)
        self._backoff = min(2 * self._backoff, _LONGEST_PAUSE)
        is_safe = changed_nothing(error) or (self._is_repeatable and outcome_is_unknown(error))
        if not is_safe or pause + _SHORTEST_ATTEMPT > self.time_left:
            raise error from None
        return pause


class WatchRetries:
    """A watch may last for ever, so its retry timeout restarts whenever a stream has worked."""

    # A stream has worked once it stays open this long. Headers prove nothing: a refused stream has them too.
    _HEALTHY_AFTER_SECONDS = 1.0

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._retries: Retries | None = None
        self._opened_at: float | None = None

    def stream_opened(self) -> None:
        self._opened_at = time.monotonic()

    def message_received(self) -> None:
        self._retries = None

    def pause_after(self, error: SkyjoError) -> float:
        opened_at, self._opened_at = self._opened_at, None
        stayed_open = opened_at is not None and time.monotonic() - opened_at > self._HEALTHY_AFTER_SECONDS
        if self._retries is None or stayed_open:
            self._retries = Retries(self._timeout)
        return self._retries.pause_after(error)
