"""Where a client connects to, and as whom."""

import inspect
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import grpc

from ._calls import Call
from ._errors import SkyjoError
from ._retries import WatchRetries
from ._session import KINDS

# The server disconnects a client that pings more often than every 5 s.
_PING_EVERY_MS = 10_000
# Neither gRPC's deadlines nor timers take infinity.
_LONGEST_ATTEMPT_SECONDS = 1_000_000


class Connection:
    def __init__(
        self,
        address: str = "localhost:50051",
        credential: str | None = None,
        *,
        tls: bool = False,
        ca: bytes | str | os.PathLike[str] | None = None,
        timeout: float | None = 30.0,
        attempt_timeout: float = 10.0,
        on_reconnecting: Callable[[SkyjoError], object] | None = None,
        on_reconnected: Callable[[], object] | None = None,
        session: bool = False,
    ) -> None:
        """
        address: host:port of the server's gRPC listener.
        credential: an API key, a read-only key, a seat token or a spectator token.
        tls: connect with TLS, trusting the usual authorities.
        ca: connect with TLS, trusting only these: PEM bytes, or the path of a PEM file.
        timeout: seconds for a call with all its retries, and for a watch to get back after an outage. None is for ever.
        attempt_timeout: seconds for one attempt, and for the answer to a ping.
        on_reconnecting: called with the error when a watch loses its stream and will try again.
        on_reconnected: called when that watch is back. The blocking client may call it from another thread.
        session: send moves, get_game and watches of games over one stream, which costs the server less.
        """
        if re.match("https?://", address):
            raise ValueError("The address is host:port of the gRPC listener, such as localhost:50051, not a URL.")
        timeout = math.inf if timeout is None else timeout
        if not (timeout > 0 and attempt_timeout > 0):
            raise ValueError("timeout and attempt_timeout must be above 0 seconds.")
        if any(map(inspect.iscoroutinefunction, (on_reconnecting, on_reconnected))):
            raise TypeError("on_reconnecting and on_reconnected are not awaited, so they cannot be async functions.")
        self._address = address
        self._headers = _headers(credential)
        self._tls = grpc.ssl_channel_credentials(_read_ca(ca)) if tls or ca is not None else None
        self._timeout = timeout
        self._attempt_timeout = min(attempt_timeout, _LONGEST_ATTEMPT_SECONDS)
        self._listeners = on_reconnecting, on_reconnected
        self._uses_session = session
        attempt_ms = max(100, int(min(attempt_timeout, 3600) * 1000))
        self._options = [
            ("grpc.keepalive_time_ms", _PING_EVERY_MS),
            ("grpc.keepalive_timeout_ms", attempt_ms),
            ("grpc.http2.ping_timeout_ms", attempt_ms),
            ("grpc.keepalive_permit_without_calls", 1),  # or a ping that falls between two attempts is skipped
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.min_reconnect_backoff_ms", attempt_ms),  # despite its name, the time that connecting may take
            # gRPC's own backoff grows to two minutes, and fails every attempt meanwhile.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1000),
            ("grpc.max_receive_message_length", -1),
        ]
        self._prepare()

    def _prepare(self) -> None:
        """A hook for the setup that differs between the blocking client and the asyncio one."""

    def _goes_in_session(self, call: Call[Any]) -> bool:
        return self._uses_session and type(call.request) in KINDS

    def _watch_retries(self) -> WatchRetries:
        return WatchRetries(self._timeout, *self._listeners)


def _headers(credential: str | None) -> tuple[tuple[str, str], ...]:
    credential = (credential or "").strip()  # one read from a file ends in a newline
    if not (credential.isascii() and credential.isprintable()):
        raise ValueError("The credential holds a character that is not printable ASCII.")
    return (("authorization", f"Bearer {credential}"),) if credential else ()


def _read_ca(ca: bytes | str | os.PathLike[str] | None) -> bytes | None:
    if ca is None:
        return None
    pem = ca if isinstance(ca, bytes) else Path(ca).read_bytes()
    if b"-----BEGIN CERTIFICATE-----" not in pem:
        raise ValueError("ca holds no PEM certificate.")
    return pem
