"""Decides whether a caller gets in. Every refusal for what a caller, or all together, have going comes from here.

A caller is a `Caller`: the host, the read-only keys, one token, or all strangers together.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from skyjo import timing
from skyjo.model.credentials import HOST, STRANGER, Caller, Credentials
from skyjo.model.refusals import Reason, Refusal, bad_credential
from skyjo.settings import Settings
from skyjo.transport.streams import Stream
from skyjo.units import SECOND

Headers = Mapping[str, str]  # looked up by lower-case name

VERSIONS_PER_CALL = 200  # Reading this many versions of a game's history counts as one call.
_CALLERS_TO_OVERLOAD = 4  # It takes this many callers with calls in flight to lock out the others.
_CLEAR_LEAD = 50  # A caller who is this many calls ahead of all others together is the one who fills gRPC's queue.
_HOLD_PER_REFUSAL = 5
_LONGEST_HOLD = 3 * SECOND
_MOST_HELD = 3000  # This bounds the memory of the refusals that are held back.
_SHARES_BEFORE_PRUNING = 1000


@dataclass(slots=True)
class _Share:
    """What one caller is using."""

    # The rate is kept by the generic cell rate algorithm: a token bucket whose whole state is when it is full again.
    full_at: float = 0
    # Calls in flight, by whether they are paced. Those count apart, so that they never lock out the caller's moves.
    calls: dict[bool, int] = field(default_factory=lambda: {False: 0, True: 0})
    streams: list[Stream] = field(default_factory=list)  # oldest first

    def spend(self, calls: int, rate: int, burst: int, what: str) -> None:
        """Takes calls out of the bucket, which may leave it in debt. Raises `RATE_LIMITED` if it is empty."""
        now, interval = timing.monotonic(), SECOND / rate
        if (wait := self.full_at - (burst - 1) * interval - now) > 0:
            raise Refusal(Reason.RATE_LIMITED, f"Too many {what}. Slow down.", retry_after=max(wait, 1))
        self.full_at = max(self.full_at, now) + calls * interval


class Admission:
    """Keeps each caller's share of this process. The gate asks it at each stage of a call."""

    def __init__(self, settings: Settings, on_overload: Callable[[], None]) -> None:
        """`on_overload` hears whenever everybody's moves are being refused."""
        self._on_overload = on_overload
        self.is_closed = False
        self.is_backed_up = False  # gRPC's `Backlog` sets this while too many calls wait in gRPC's own queue.
        self.calls_in_flight = 0
        self._settings = settings
        self._credentials = Credentials(settings.api_keys, settings.read_keys)
        self._shares: dict[Caller, _Share] = {}
        self._prune_above = _SHARES_BEFORE_PRUNING
        self._streams: set[Stream] = set()
        # Only the first calls of each caller count against the others.
        self._counted_calls = 0
        self._most_counted = math.ceil(settings.max_calls / _CALLERS_TO_OVERLOAD)
        self._leader, self._lead = STRANGER, 0
        self._held_refusals = 0
        self._drained = asyncio.Event()

    def admit(self, headers: Headers, is_move: bool = False) -> Caller:
        """Identifies the caller of a call or a stream, and charges a token's rate. Raises a `Refusal`."""
        self.require_open()
        caller = self._credentials.identify(headers.get("authorization"))
        is_turned_away = self.is_backed_up and self._is_to_blame(caller)
        is_for_all = self._lead < _CLEAR_LEAD
        self._vote_for(caller)
        if is_turned_away:
            raise self._overloaded(caller, is_move, is_for_all)
        if caller is STRANGER:
            raise bad_credential()
        if caller.token is not None:
            self._share_of(caller).spend(
                1, self._settings.token_rate, self._settings.token_burst, "calls with this token"
            )
        return caller

    def turns_away(self, headers: Headers) -> bool:
        """Whether `admit` would refuse a call for gRPC's queue, so that its request need not be read."""
        return self.is_backed_up and self._is_to_blame(self._credentials.identify(headers.get("authorization")))

    def require_room(self, caller: Caller, is_paced: bool = False, is_move: bool = False) -> None:
        """Refuses a call or a stream while its caller, or all together, have too many calls in flight."""
        if max(self._counted_calls, self._share_of(caller).calls[is_paced]) >= self._settings.max_calls:
            raise self._overloaded(caller, is_move, is_for_all=self._counted_calls >= self._settings.max_calls)

    def begin_call(self, caller: Caller, is_paced: bool, is_move: bool = False) -> None:
        """Counts a call as in flight until `end_call`, if there is room for it."""
        self.require_room(caller, is_paced, is_move)
        calls = self._shares[caller].calls
        calls[is_paced] += 1
        if calls[is_paced] <= self._most_counted:
            self._counted_calls += 1
        self.calls_in_flight += 1

    def end_call(self, caller: Caller, is_paced: bool) -> None:
        """Gives back the room that `begin_call` took."""
        calls = self._shares[caller].calls
        if calls[is_paced] <= self._most_counted:
            self._counted_calls -= 1
        calls[is_paced] -= 1
        self.calls_in_flight -= 1
        if self.is_closed and not self.calls_in_flight:
            self._drained.set()

    def charge_for_versions(self, caller: Caller, versions: int) -> None:
        """Charges a token for the versions that its call reads, in place of the one call that it has paid."""
        if caller.token is not None and (calls := versions // VERSIONS_PER_CALL) > 1:
            share, settings = self._share_of(caller), self._settings
            share.full_at -= SECOND / settings.token_rate
            share.spend(calls, settings.token_rate, settings.token_burst, "long reads with this token")

    @asynccontextmanager
    async def open_stream(self, caller: Caller = STRANGER) -> AsyncIterator[Stream]:
        """Runs a stream or a session so that it can be ended from outside, which raises that refusal here."""
        stream = Stream(timing.timeout(None))
        self._streams.add(stream)
        try:
            async with stream.scope:
                yield stream
        except TimeoutError as error:
            raise stream.ended_by or error from None
        finally:
            self._streams.remove(stream)
            if (share := self._shares.get(caller)) and stream in share.streams:
                share.streams.remove(stream)

    def count_stream(self, caller: Caller, stream: Stream) -> None:
        """Counts a stream toward its token's limit. The token must have been checked, or a false one could end one."""
        if caller.token is None:
            return
        streams = self._share_of(caller).streams
        if caller.token.seat is None:
            if len(streams) >= self._settings.max_spectator_streams:
                message = "This game has too many spectators. Try later."
                raise Refusal(Reason.RATE_LIMITED, message, retry_after=5 * SECOND)
        elif len(streams) >= (most := self._settings.max_seat_streams):
            # The oldest is the likeliest to be a connection that died unnoticed.
            message = f"This seat may have {most} streams, and a newer one took the place of this one."
            streams.pop(0).end(Refusal(Reason.RATE_LIMITED, message, retry_after=5 * SECOND))
        streams.append(stream)

    def refusal_in_session(self, open_calls: int) -> Refusal | None:
        """The refusal of one more call in a session that has this many open, or None if there is room."""
        if open_calls < (most := self._settings.max_session_calls):
            return None
        message = f"A session may have {most} open calls. End a watch, or open another session."
        return Refusal(Reason.RATE_LIMITED, message, retry_after=1 * SECOND)

    async def hold_back(self, refusal: Refusal) -> Refusal:
        """Gives the refusal to send, and delays a `RATE_LIMITED` so that its caller cannot fill the core with more.

        Too many bad credentials become `RATE_LIMITED`. A good one is never refused for others' failures.
        """
        if refusal.reason is Reason.BAD_CREDENTIAL:
            rate = self._settings.failed_auth_rate
            try:
                self._share_of(STRANGER).spend(1, rate, 5 * rate, "calls with credentials that are not valid")
            except Refusal as rate_limited:
                refusal = rate_limited
        if refusal.reason is Reason.RATE_LIMITED and self._held_refusals < _MOST_HELD:
            self._held_refusals += 1
            try:
                await timing.sleep(min(self._held_refusals * _HOLD_PER_REFUSAL, _LONGEST_HOLD))
            finally:
                self._held_refusals -= 1
        return refusal

    def close(self) -> None:
        """Ends every stream, and lets nobody in from now on. The calls in flight go on."""
        self.is_closed = True
        for stream in self._streams:
            stream.end(_shutting_down())

    def require_open(self) -> None:
        """Refuses everybody after `close`."""
        if self.is_closed:
            raise _shutting_down()

    async def drain(self, grace: float) -> None:
        """After `close`, waits this long for the calls in flight, also those whose caller has gone."""
        if self.calls_in_flight:
            await timing.wait_at_most(grace, self._drained.wait())

    def _share_of(self, caller: Caller) -> _Share:
        if (share := self._shares.get(caller)) is None:
            if len(self._shares) > self._prune_above:
                self._forget_unused_shares()
            share = self._shares[caller] = _Share()
        return share

    def _forget_unused_shares(self) -> None:
        now = timing.monotonic()
        self._shares = {
            caller: share
            for caller, share in self._shares.items()
            if share.full_at > now or any(share.calls.values()) or share.streams
        }
        self._prune_above = _SHARES_BEFORE_PRUNING + 2 * len(self._shares)

    def _vote_for(self, caller: Caller) -> None:
        """Finds the caller, if any, who has made most of the latest calls, by Boyer and Moore's majority vote."""
        if not self._lead:
            self._leader = caller
        self._lead = min(self._lead + 1, 2 * _CLEAR_LEAD) if caller == self._leader else self._lead - 1

    def _is_to_blame(self, caller: Caller) -> bool:
        """A queue that one caller fills is refused to that one alone, and any other queue to everybody."""
        return self._lead < _CLEAR_LEAD or caller == self._leader

    def _overloaded(self, caller: Caller, is_move: bool, is_for_all: bool) -> Refusal:
        if is_for_all or (is_move and caller == HOST):  # A backend may send all its players' moves with its key.
            self._on_overload()
        return Refusal(Reason.OVERLOADED, "The server has too many calls in flight. Try again.", retry_after=200)


def _shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "This server is shutting down. Try again, on another.", retry_after=100)
