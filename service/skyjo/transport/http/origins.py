"""Which web pages may call the API."""

from functools import lru_cache
from urllib.parse import urlsplit

from skyjo.games.errors import Reason, Refusal
from skyjo.settings import Settings, is_loopback
from skyjo.transport.http.exchange import Exchange

PREFLIGHT = {
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": "authorization, content-type, last-event-id, traceparent, tracestate",
    "access-control-max-age": "7200",
}


class Origins:
    def __init__(self, settings: Settings) -> None:
        self._allowed = frozenset(settings.cors_origins)
        # Against DNS rebinding: a page could point its own name at 127.0.0.1, and be the host of a developer's server.
        self._needs_loopback_name = is_loopback(settings.host) and not settings.api_keys

    def check(self, exchange: Exchange) -> None:
        host = exchange.headers.get("host", "").lower()
        if self._needs_loopback_name and host and not _is_loopback_name(host):
            message = "Without an API key, the Host header must be a loopback name, such as localhost."
            raise Refusal(Reason.NOT_ALLOWED, message)
        origin = exchange.headers.get("origin")
        if origin is None or origin.lower() in (f"http://{host}", f"https://{host}"):
            return
        if origin.lower() not in self._allowed:
            raise Refusal(Reason.NOT_ALLOWED, "Pages of this Origin may not call. Add it to SKYJO_CORS_ORIGINS.")
        exchange.answer_headers = {
            "access-control-allow-origin": origin,
            "access-control-expose-headers": "retry-after",
            "vary": "origin",
        }


@lru_cache(maxsize=16)
def _is_loopback_name(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
