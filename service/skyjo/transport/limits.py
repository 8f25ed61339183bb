"""How much one caller may ask of one process."""

import asyncio
import math
import time
from collections.abc import Hashable

from skyjo.model.refusals import Reason, Refusal

MAX_REQUEST_BYTES = 64 * 1024
VERSIONS_PER_CALL = 200  # reading this many of a game's history counts as one call
_TOKENS_BEFORE_PRUNING = 1000
_CREDENTIALS_TO_OVERLOAD = 4
_REFUSAL_SPACING_SECONDS = 0.005
_LONGEST_HOLD_SECONDS = 3.0
_MOST_HELD = 3000  # bounds memory
_CLEAR_LEAD = 50


def overloaded() -> Refusal:
    return Refusal(Reason.OVERLOADED, "The server has too many calls in flight. Try again.", retry_after=0.2)


def too_large() -> Refusal:
    return Refusal(Reason.REQUEST_TOO_LARGE, f"A request may have up to {MAX_REQUEST_BYTES} bytes.")


class Gcra:
    """The generic cell rate algorithm: `rate` calls a second, in bursts of up to `burst`.

    It acts as a token bucket does. Its whole state is one time, that at which the bucket is full again.
    """

    def __init__(self, rate: int, burst: int) -> None:
        self.interval = 1 / rate
        self._tolerance = (burst - 1) / rate

    def take(self, full_at: float, what: str, calls: int = 1) -> float:
        """Returns the new state. Raises `RATE_LIMITED` if the bucket is empty, and else may leave it in debt."""
        now = time.monotonic()
        wait = full_at - self._tolerance - now
        if wait > 0:
            raise Refusal(Reason.RATE_LIMITED, f"Too many {what}. Slow down.", retry_after=max(wait, 0.001))
        return max(full_at, now) + calls * self.interval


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

    def take_for(self, token: str, versions: int) -> None:
        """Counts a call that has been taken anew, now that it is known how much it reads."""
        if (calls := versions // VERSIONS_PER_CALL) > 1:
            without_it = self._full_at[token] = self._full_at.get(token, 0) - self._gcra.interval
            self._full_at[token] = self._gcra.take(without_it, "long reads with this token", calls)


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


class RefusalSpacer:
    """Holds refusals back, the longer the more there are. Else a caller who never pauses fills the core with them."""

    def __init__(self) -> None:
        self._held = 0

    async def wait(self) -> None:
        if self._held < _MOST_HELD:
            self._held += 1
            try:
                await asyncio.sleep(min(self._held * _REFUSAL_SPACING_SECONDS, _LONGEST_HOLD_SECONDS))
            finally:
                self._held -= 1


class CallsInFlight:
    """One owner may have `max_calls`, but only a part of them counts against the others."""

    def __init__(self, max_calls: int) -> None:
        self.total = 0
        self._max_calls = max_calls
        self._most_counted = math.ceil(max_calls / _CREDENTIALS_TO_OVERLOAD)
        self._counted = 0
        self._by_owner: dict[Hashable, int] = {}

    def require_room(self, owner: Hashable) -> None:
        if self._counted >= self._max_calls or self._by_owner.get(owner, 0) >= self._max_calls:
            raise overloaded()

    def add(self, owner: Hashable) -> None:
        own = self._by_owner[owner] = self._by_owner.get(owner, 0) + 1
        self._counted += own <= self._most_counted
        self.total += 1

    def remove(self, owner: Hashable) -> None:
        own = self._by_owner.pop(owner)
        if own > 1:
            self._by_owner[owner] = own - 1
        self._counted -= own <= self._most_counted
        self.total -= 1


class Majority:
    """Finds the credential, if any, that has made most of the latest calls: Boyer and Moore's majority vote."""

    def __init__(self) -> None:
        self._leader: str | None = None
        self._lead = 0

    def count(self, credential: str | None) -> None:
        if not self._lead:
            self._leader = credential
        self._lead = min(self._lead + 1, 2 * _CLEAR_LEAD) if credential == self._leader else self._lead - 1

    def is_another(self, credential: str | None) -> bool:
        return self._lead >= _CLEAR_LEAD and credential != self._leader
