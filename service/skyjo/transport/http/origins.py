"""Which web pages may call the API."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from skyjo.model.refusals import Reason, Refusal
from skyjo.settings import Settings, is_loopback
from skyjo.transport.http.exchange import Exchange
from skyjo.transport.http.origin_syntax import read_listed_origin, read_origin

_ALWAYS_ALLOWED = "authorization, content-type, last-event-id, traceparent, tracestate"
_HEADER_NAMES = re.compile(r"[\w!#$%&'*+.^`|~, \t-]+", re.A)
_VARY = {"vary": "origin"}


class Origins:
    def __init__(self, settings: Settings) -> None:
        self._listed = [read_listed_origin(origin) for origin in settings.cors_origins]
        # Against DNS rebinding: a page could point its own name at 127.0.0.1, and be the host of a developer's server.
        self._needs_loopback_name = is_loopback(settings.host) and not settings.has_keys
        self._is_listed = lru_cache(maxsize=64)(self._find_in_list)

    def check(self, exchange: Exchange, is_public: bool) -> None:
        """Also gives the exchange its CORS headers. What `is_public` is sent to a page of any origin, without them."""
        host, origin = exchange.headers.get("host", ""), exchange.headers.get("origin")
        is_listed = origin is not None and self._is_listed(origin)
        if origin is not None and is_listed:
            exchange.answer_headers = {
                "access-control-allow-origin": origin,
                "access-control-expose-headers": "allow, date, etag, retry-after, www-authenticate",
                **_VARY,
            }
        elif self._listed:  # or a cache could give a listed origin this answer, which it may not read
            exchange.answer_headers = _VARY
        if self._needs_loopback_name and host and not _is_loopback_name(host):
            message = (
                "Without an API key, the Host header must be a loopback name, such as localhost."
                " To serve another name, through a proxy too, set SKYJO_API_KEYS."
            )
            raise Refusal(Reason.NOT_ALLOWED, message)
        if not (origin is None or is_listed or is_public or _is_own(origin, host)):
            raise _foreign(origin, host)

    def _find_in_list(self, text: str) -> bool:
        origin = read_origin(text)
        return origin is not None and any(listed.covers(origin) for listed in self._listed)


def preflight_headers(exchange: Exchange) -> dict[str, str]:
    """A page that may call may send any header. They are named, because * would not cover authorization."""
    asked = exchange.header_list("access-control-request-headers")
    exchange.answer_headers = {**exchange.answer_headers, "vary": "origin, access-control-request-headers"}
    return {
        "access-control-allow-methods": "GET, HEAD, POST, DELETE, OPTIONS",
        "access-control-allow-headers": _ALWAYS_ALLOWED + (f", {asked}" if _HEADER_NAMES.fullmatch(asked) else ""),
        "access-control-max-age": "7200",
    }


@lru_cache(maxsize=16)
def _is_own(text: str, host: str) -> bool:
    """Under either scheme, since a proxy may have ended TLS."""
    origin = read_origin(text)
    return (
        origin is not None and origin.scheme in ("http", "https") and origin == read_origin(f"{origin.scheme}://{host}")
    )


@lru_cache(maxsize=16)
def _is_loopback_name(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _foreign(origin: str, host: str) -> Refusal:
    message = (
        "Pages of this Origin may not call. Add it to SKYJO_CORS_ORIGINS."
        f" If the page is this server's own, a proxy has changed the Host header: it is {host[:100]!a},"
        f" and the Origin is {origin[:100]!a}. Pass Host on with its port (nginx: proxy_set_header Host $http_host)."
    )
    return Refusal(Reason.NOT_ALLOWED, message)
