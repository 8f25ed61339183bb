"""How much one caller may ask of one process."""

import time

from skyjo.games.errors import Reason, Refusal

MAX_REQUEST_BYTES = 64 * 1024
_TOKENS_BEFORE_PRUNING = 1000


def too_large() -> Refusal:
    return Refusal(Reason.REQUEST_TOO_LARGE, f"A request may have up to {MAX_REQUEST_BYTES} bytes.")


class Gcra:
    """The generic cell rate algorithm: `rate` calls a second, in bursts of up to `burst`.

    It acts as a token bucket does. Its whole state is one time, that at which the bucket is full again.
    """

    def __init__(self, rate: int, burst: int) -> None:
        self._interval = 1 / rate
        self._tolerance = (burst - 1) / rate

    def take(self, full_at: float, what: str) -> float:
        """Counts one call, and returns the new state. Raises `RATE_LIMITED` if the bucket is empty."""
        now = time.monotonic()
        wait = full_at - self._tolerance - now
        if wait > 0:
            raise Refusal(Reason.RATE_LIMITED, f"Too many {what}. Slow down.", retry_after=max(wait, 0.001))
        return max(full_at, now) + self._interval


class TokenRateLimiter:
    def __init__(self, rate: int, burst: int) -> None:
        self._gcra = Gcra(rate, burst)
        self._full_at: dict[str, float] = {}
        self._prune_above = _TOKENS_BEFORE_PRUNING

    def take(self, token: str) -> None:
        states = self._full_at
        states[token] = self._gcra.take(states.get(token, 0), "calls with this token")
        if len(states) > self._prune_above:  # a token whose bucket is full need not be remembered
            now = time.monotonic()
            self._full_at = {token: full_at for token, full_at in states.items() if full_at > now}
            self._prune_above = _TOKENS_BEFORE_PRUNING + 2 * len(self._full_at)


class FailedCredentialLimiter:
    """Past the limit a wrong credential is told to back off. A right one is never refused for others' failures."""

    def __init__(self, rate: int) -> None:
        self._gcra = Gcra(rate, burst=5 * rate)
        self._full_at = 0.0

    def limit(self, bad_credential: Refusal) -> Refusal:
        try:
            self._full_at = self._gcra.take(self._full_at, "calls with credentials that are not valid")
        except Refusal as rate_limited:
            return rate_limited
        return bad_credential
