"""One attempt to hand a message to the receiver. The URL can hold a password, so nothing here ever quotes it."""

import asyncio
import os
import re
import ssl
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

import aiohttp

from skyjo import __version__
from skyjo.transport.webhooks.webhook import Message, key_in, signed_headers

ATTEMPT_SECONDS = 15
_BODY_SECONDS = 0.5
_BODY_BYTES = 1 << 16
_KEEP_ALIVE_SECONDS = 4  # many servers close an idle connection after 5, which would fail a message just then sent

Outcome = Literal["delivered", "refused", "failed"]


class Answer(NamedTuple):
    outcome: Outcome
    cause: str = ""
    retry_after: float = 0  # in seconds


class Endpoint:
    def __init__(self, url: str, secrets: Sequence[str]) -> None:
        self._url = url
        self._keys = [key_in(secret) for secret in secrets]
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=_KEEP_ALIVE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"content-type": "application/json", "user-agent": f"skyjo/{__version__}"},
            auto_decompress=False,
        )

    async def close(self) -> None:
        await self._session.close()

    async def post(self, message: Message) -> Answer:
        headers = signed_headers(message, self._keys, int(time.time()))
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                response = await self._session.post(
                    self._url, data=message.body, headers=headers, allow_redirects=False
                )
        except Exception as error:  # a receiver can make aiohttp raise more than its own errors
            return Answer("failed", _cause_of(error))
        async with response:
            with suppress(Exception):  # the status has decided; the body is read only to keep the connection
                async with asyncio.timeout(_BODY_SECONDS):
                    await response.content.readexactly(_BODY_BYTES)
        if 200 <= response.status < 300:
            return Answer("delivered")
        return Answer("refused", f"status {response.status}", read_retry_after(response.headers.get("retry-after", "")))


def read_retry_after(text: str) -> float:
    """Seconds from now; 0 if it is neither those nor a date."""
    if re.fullmatch(r"[0-9]+", text := text.strip()):
        return float(text)
    try:
        date = parsedate_to_datetime(text)
        return max(0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0


def _cause_of(error: BaseException) -> str:
    """Never the error's own text, which names the URL or its host."""
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the host's name was not found"
    if isinstance(error, aiohttp.ClientConnectorError):
        error = error.__cause__ or error
    match error:
        case TimeoutError():
            return f"no answer within {ATTEMPT_SECONDS} s"
        case ssl.SSLCertVerificationError(verify_message=text):
            return f"TLS certificate: {text.partition(',')[0]}"  # the host's name follows the comma
        case ssl.SSLError():
            return "TLS failed"
        case OSError(errno=int(number)):
            return os.strerror(number)
    return type(error).__name__
