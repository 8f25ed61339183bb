"""The transport that aiohttp is given: the real one, with another `close`, and a test for a client that has gone."""

import asyncio
import socket
from collections.abc import Callable, Iterable
from typing import Any


class TransportProxy:
    def __init__(self, transport: asyncio.Transport, close: Callable[[], None]) -> None:
        self._transport = transport
        self.write: Callable[[bytes], None] = transport.write
        self.is_closing, self.close = transport.is_closing, close

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def writelines(self, pieces: Iterable[bytes]) -> None:
        self.write(b"".join(pieces))

    def has_client_gone(self) -> bool:
        """For a client that has ended its sending, and whose answer has not begun. It may take a round trip to tell.

        Until it is sent something, a client that has closed looks the same as one that waits. So this sends the first
        byte of every answer, the H of HTTP/1.1, ahead of the rest. A closed socket replies with a reset.
        """
        if self.write != self._write_rest:
            self.write(b"H")
            self.write = self._write_rest
        return bool(self._transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))

    def _write_rest(self, answer: bytes) -> None:
        self.write = self._transport.write
        self.write(answer[1:])
