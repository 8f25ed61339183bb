"""The streams that are open, how many each token may have, and how one is ended from outside."""

import asyncio
from collections.abc import Awaitable, Callable

from skyjo.games.calls.watching import Outlet
from skyjo.games.credentials import Token
from skyjo.games.errors import Reason, Refusal
from skyjo.games.wire.updates import Answer


class Stream:
    """An outlet that counts toward its token's limit from its first use, so a false token displaces no stream."""

    def __init__(self, outlet: Outlet, token: Token | None, admit: Callable[["Stream"], None]) -> None:
        self.token = token
        self._outlet = outlet
        self._admit: Callable[[Stream], None] | None = admit
        self._scope = asyncio.timeout(None)
        self._ended_by: Refusal | None = None

    async def run(self, handler: Callable[[Outlet], Awaitable[None]]) -> None:
        try:
            async with self._scope:
                await handler(self)
        except TimeoutError as error:
            raise self._ended_by or error from None

    def end(self, refusal: Refusal) -> None:
        """Interrupts the handler, also while it waits for a slow reader."""
        if self._ended_by is None:
            self._ended_by = refusal
            self._scope.reschedule(0)

    async def open(self) -> None:
        self._count()
        await self._outlet.open()

    async def send(self, message: Answer) -> None:
        self._count()
        await self._outlet.send(message)

    def _count(self) -> None:
        if self._admit is not None:
            admit, self._admit = self._admit, None
            admit(self)


class Streams:
    def __init__(self, max_per_seat: int, max_spectators: int) -> None:
        self._max_per_seat = max_per_seat
        self._max_spectators = max_spectators
        self._open: set[Stream] = set()
        self._by_token: dict[Token, list[Stream]] = {}  # oldest first

    async def run(self, handler: Callable[[Outlet], Awaitable[None]], outlet: Outlet, token: Token | None) -> None:
        stream = Stream(outlet, token, self._admit)
        self._open.add(stream)
        try:
            await stream.run(handler)
        finally:
            self._open.remove(stream)
            if token is not None and stream in (of_token := self._by_token.get(token, [])):
                of_token.remove(stream)
                if not of_token:
                    del self._by_token[token]

    def end_all(self, refusal: Callable[[], Refusal]) -> None:
        for stream in self._open:
            stream.end(refusal())

    def _admit(self, stream: Stream) -> None:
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
