"""The files under skyjo/web. `table/index.html` is served at /, and `docs/index.html` at /docs."""

from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from typing import NamedTuple

from aiohttp.web import Response

from skyjo.model.refusals import Reason, Refusal
from skyjo.transport.http.exchange import Exchange

_HOMES = {"table": "/", "docs": "/docs"}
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
    """A file that is served from memory."""

    content: bytes
    content_type: str
    etag: str
    by_query: Mapping[str, "Page"] = {}  # other files at the same path

    async def serve(self, exchange: Exchange) -> Response:
        """Answers with the file, or says that the client's copy is still good."""
        if other := self.by_query.get(exchange.query):
            return await other.serve(exchange)
        required, held = exchange.header_list("if-match"), exchange.header_list("if-none-match")
        if required not in ("", "*") and self.etag not in required.replace(f"W/{self.etag}", ""):
            message = f"If-Match does not name this page's ETag, which is {self.etag}."
            return exchange.refuse(Refusal(Reason.INVALID_FIELD, message, field="if-match"), 412)
        headers = {
            "content-security-policy": _POLICY,
            "referrer-policy": "no-referrer",
            "cache-control": "no-cache",
            "etag": self.etag,
        }
        if held == "*" or self.etag in held:  # also as a weak tag, which a proxy that compresses makes of it
            return exchange.answer(304, None, headers)
        return exchange.answer(200, self.content, {"content-type": self.content_type, **headers})


def page(content: bytes, suffix: str) -> Page:
    """Makes a page of some content, with the type of this suffix."""
    return Page(content, _TYPES[suffix], f'"{sha256(content).hexdigest()[:16]}"')


def static_pages() -> dict[str, Page]:
    """Every page's files, by the path that serves each. All are read at the start, so no request ever names a file."""
    pages: dict[str, Page] = {}
    unread = [(f"/{folder}", files("skyjo.web").joinpath(folder)) for folder in _HOMES]
    while unread:
        path, entry = unread.pop()
        if entry.is_dir():
            unread += [(f"{path}/{child.name}", child) for child in entry.iterdir()]
        elif (suffix := PurePath(path).suffix) in _TYPES:
            pages[path] = page(entry.read_bytes(), suffix)
    for folder, home in _HOMES.items():
        pages[home] = pages.pop(f"/{folder}/index.html")
    # Links are relative, so that they hold under a proxy's path prefix. This address is one folder deeper.
    pages["/docs/"] = page(pages["/docs"].content.replace(b'="./', b'="../'), ".html")
    pages["/"] = pages["/"]._replace(by_query={"add-slash": pages["/table/add-slash.js"]})
    return pages
