"""What is sent again, how soon, and for how long."""

import random
import time
from collections.abc import Callable

from grpc import StatusCode

from ._errors import SkyjoError

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0
# With less time left, another attempt would time out and hide the last real error.
_SHORTEST_ATTEMPT = 0.25
# A quiet stream works once it has stayed open this long. Headers prove nothing: a refused stream has them too.
HEALTHY_AFTER_SECONDS = 1.0

# How gRPC reports a stream that a proxy resets, or ends without a status. The server's own errors have a reason.
_BROKEN_STREAM = StatusCode.UNKNOWN, StatusCode.INTERNAL, StatusCode.CANCELLED
# gRPC keeps only the text of what went wrong with a connection.
_BAD_CERTIFICATE = "CERTIFICATE_VERIFY_FAILED", "Hostname Verification Check failed", "is not in peer certificate"


def changed_nothing(error: SkyjoError) -> bool:
    return error.status is StatusCode.RESOURCE_EXHAUSTED and error.retry_after is not None


def outcome_is_unknown(error: SkyjoError) -> bool:
    if error.status is StatusCode.UNAVAILABLE:
        return not any(text in error.message for text in _BAD_CERTIFICATE)
    return error.status is StatusCode.DEADLINE_EXCEEDED or (error.status in _BROKEN_STREAM and not error.reason)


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

    def __init__(
        self,
        timeout: float,
        on_reconnecting: Callable[[SkyjoError], object] | None,
        on_reconnected: Callable[[], object] | None,
    ) -> None:
        self._timeout = timeout
        self._on_reconnecting = on_reconnecting
        self._on_reconnected = on_reconnected
        self._outage: Retries | None = None

    def stream_works(self) -> None:
        outage, self._outage = self._outage, None
        if outage and self._on_reconnected:
            self._on_reconnected()

    def pause_after(self, error: SkyjoError) -> float:
        if self._outage:
            return self._outage.pause_after(error)
        self._outage = Retries(self._timeout)
        pause = self._outage.pause_after(error)
        if self._on_reconnecting:
            self._on_reconnecting(error)
        return pause
