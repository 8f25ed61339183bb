"""One attempt to hand a webhook to the receiver. The URL can hold a password, so nothing here ever quotes it."""

import os
import re
import ssl
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

import aiohttp

from skyjo import __version__, timing
from skyjo.transport.webhooks.webhook import Webhook, key_in, signed_headers
from skyjo.units import SECOND

ATTEMPT_LIMIT = 15 * SECOND
_BODY_LIMIT = 500
_BODY_BYTES = 1 << 16
_KEEP_ALIVE = 4 * SECOND  # Many servers close an idle connection after 5 s, which would fail a webhook sent just then.

Fate = Literal["delivered", "refused", "failed"]


class Receipt(NamedTuple):
    """How one attempt went."""

    fate: Fate
    cause: str = ""
    retry_after: float = 0


class Receiver:
    """The operator's URL, and the connections to it."""

    def __init__(self, url: str, secrets: Sequence[str]) -> None:
        self._url = url
        self._keys = [key_in(secret) for secret in secrets]
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(keepalive_timeout=_KEEP_ALIVE / SECOND),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"content-type": "application/json", "user-agent": f"skyjo/{__version__}"},
            auto_decompress=False,
        )

    async def close(self) -> None:
        """Ends the connections."""
        await self._session.close()

    async def post(self, webhook: Webhook) -> Receipt:
        """Signs a webhook and sends it once. A failure is in the receipt, and is never raised."""
        headers = signed_headers(webhook, self._keys, timing.unix_time() // SECOND)
        try:
            async with timing.timeout(ATTEMPT_LIMIT):
                response = await self._session.post(
                    self._url, data=webhook.body, headers=headers, allow_redirects=False
                )
        except Exception as error:  # A receiver can make aiohttp raise more than its own errors.
            return Receipt("failed", _cause_of(error))
        async with response:
            with suppress(Exception):  # The status has decided. The body is read only to keep the connection.
                async with timing.timeout(_BODY_LIMIT):
                    await response.content.readexactly(_BODY_BYTES)
        if 200 <= response.status < 300:
            return Receipt("delivered")
        return Receipt(
            "refused", f"status {response.status}", read_retry_after(response.headers.get("retry-after", ""))
        )


def read_retry_after(text: str) -> float:
    """How long a `Retry-After` header asks to wait, or 0 if it is neither seconds nor a date."""
    if re.fullmatch(r"[0-9]+", text := text.strip()):
        return float(text) * SECOND
    try:
        date = parsedate_to_datetime(text)
        return max(0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() * SECOND - timing.unix_time())
    except (ValueError, OverflowError):
        return 0


def _cause_of(error: BaseException) -> str:
    """Says why an attempt failed, but never in the error's own text, which names the URL or its host."""
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the host's name was not found"
    if isinstance(error, aiohttp.ClientConnectorError):
        error = error.__cause__ or error
    match error:
        case TimeoutError():
            return f"no answer within {ATTEMPT_LIMIT / SECOND:g} s"
        case ssl.SSLCertVerificationError(verify_message=text):
            return f"TLS certificate: {text.partition(',')[0]}"  # The host's name follows the comma.
        case ssl.SSLError():
            return "TLS failed"
        case OSError(errno=int(number)):
            return os.strerror(number)
    return type(error).__name__
