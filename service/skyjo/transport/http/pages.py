"""The files under skyjo/web. `table/index.html` is served at /, and `docs/index.html` at /docs."""

from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

from aiohttp.web import Response

from skyjo.transport.http.exchange import Exchange

_HOMES = {"table": ("/",), "docs": ("/docs", "/docs/")}
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


class Page(NamedTuple):
    content: bytes
    content_type: str
    etag: str

    async def serve(self, exchange: Exchange) -> Response:
        headers = {
            "content-type": self.content_type,
            "content-security-policy": _POLICY,
            "referrer-policy": "no-referrer",
            "cache-control": "no-cache",
            "etag": self.etag,
        }
        if exchange.headers.get("if-none-match") == self.etag:
            return exchange.answer(304, None, headers)
        return exchange.answer(200, self.content, headers)


def page(content: bytes, suffix: str) -> Page:
    return Page(content, _TYPES[suffix], f'"{sha256(content).hexdigest()[:16]}"')


def static_pages() -> dict[str, Page]:
    """By path. All are read at the start, so no request ever names a file."""
    pages: dict[str, Page] = {}
    for folder in files("skyjo.web").iterdir():
        if folder.name in _HOMES:
            for file in folder.iterdir():
                if (suffix := PurePath(file.name).suffix) in _TYPES:
                    paths = _HOMES[folder.name] if file.name == "index.html" else [f"/{folder.name}/{file.name}"]
                    pages |= dict.fromkeys(paths, page(file.read_bytes(), suffix))
    return pages
