"""The streams that are open, how many each token may have, and how one is ended from outside."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from skyjo.model.credentials import Token
from skyjo.model.refusals import Reason, Refusal


@dataclass(eq=False)
class Stream:
    token: Token | None
    scope: asyncio.Timeout
    ended_by: Refusal | None = None

    def end(self, refusal: Refusal) -> None:
        """Interrupts the handler, also while it waits for a slow reader."""
        if self.ended_by is None:
            self.ended_by = refusal
            self.scope.reschedule(0)


class Streams:
    def __init__(self, max_per_seat: int, max_spectators: int) -> None:
        self._max_per_seat = max_per_seat
        self._max_spectators = max_spectators
        self._open: set[Stream] = set()
        self._by_token: dict[Token, list[Stream]] = {}  # oldest first

    @asynccontextmanager
    async def open(self, token: Token | None) -> AsyncIterator[Stream]:
        stream = Stream(token, asyncio.timeout(None))
        self._open.add(stream)
        try:
            async with stream.scope:
                yield stream
        except TimeoutError as error:
            raise stream.ended_by or error from None
        finally:
            self._open.remove(stream)
            if token is not None and stream in (of_token := self._by_token.get(token, [])):
                of_token.remove(stream)
                if not of_token:
                    del self._by_token[token]

    def end_all(self, refusal: Callable[[], Refusal]) -> None:
        for stream in self._open:
            stream.end(refusal())

    def admit(self, stream: Stream) -> None:
        """Counts it toward its token's limit. Call it once that is checked, so that a false one displaces no stream."""
        if stream.token is None:
            return
        of_token = self._by_token.setdefault(stream.token, [])
        if stream.token.seat is None:
            if len(of_token) >= self._max_spectators:
                raise Refusal(Reason.RATE_LIMITED, "This game has too many spectators. Try later.", retry_after=5)
        elif len(of_token) >= self._max_per_seat:
            # The oldest is the likeliest to be a connection that died unnoticed.
            message = f"This seat may have {self._max_per_seat} streams, and a newer one took the place of this one."
            of_token.pop(0).end(Refusal(Reason.RATE_LIMITED, message, retry_after=5))
        of_token.append(stream)
