"""How much one caller may ask of one process."""

import time

from skyjo.games.errors import Reason, Refusal

MAX_REQUEST_BYTES = 64 * 1024
_TOKENS_BEFORE_TIDYING = 1000


def too_large() -> Refusal:
    return Refusal(Reason.REQUEST_TOO_LARGE, f"A request may have up to {MAX_REQUEST_BYTES} bytes.")


class Allowance:
    """`rate` a second, and up to `burst` at once. Its state is one number: the time at which all is paid off."""

    def __init__(self, rate: int, burst: int) -> None:
        self._interval = 1 / rate
        self._credit = (burst - 1) / rate

    def spend(self, paid_off_at: float, what: str) -> float:
        """The new state. Raises `RATE_LIMITED` if nothing is left."""
        now = time.monotonic()
        wait = paid_off_at - self._credit - now
        if wait > 0:
            raise Refusal(Reason.RATE_LIMITED, f"Too many {what}. Slow down.", retry_after=max(wait, 0.001))
        return max(paid_off_at, now) + self._interval


class TokenRates:
    def __init__(self, rate: int, burst: int) -> None:
        self._allowance = Allowance(rate, burst)
        self._paid_off_at: dict[str, float] = {}
        self._tidy_at = _TOKENS_BEFORE_TIDYING

    def spend(self, token: str) -> None:
        states = self._paid_off_at
        states[token] = self._allowance.spend(states.get(token, 0), "calls with this token")
        if len(states) > self._tidy_at:  # a token that owes nothing need not be remembered
            now = time.monotonic()
            self._paid_off_at = {token: paid_off_at for token, paid_off_at in states.items() if paid_off_at > now}
            self._tidy_at = _TOKENS_BEFORE_TIDYING + 2 * len(self._paid_off_at)


class FailedCredentials:
    """Past the limit a wrong credential is told to back off. A right one is never refused for others' failures."""

    def __init__(self, rate: int) -> None:
        self._allowance = Allowance(rate, burst=5 * rate)
        self._paid_off_at = 0.0

    def answer(self, bad_credential: Refusal) -> Refusal:
        try:
            self._paid_off_at = self._allowance.spend(self._paid_off_at, "calls with credentials that are not valid")
        except Refusal as rate_limited:
            return rate_limited
        return bad_credential
