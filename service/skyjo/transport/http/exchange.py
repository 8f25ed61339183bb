"""One request and its answer, over ASGI."""

import math
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import msgspec
from google.protobuf.json_format import MessageToDict

from skyjo.engine import Invalid
from skyjo.games.errors import Reason, Refusal
from skyjo.transport.limits import MAX_REQUEST_BYTES, too_large
from skyjo.transport.statuses import STATUSES, details_of

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
Header = tuple[bytes, bytes]

NO_STORE: Header = (b"cache-control", b"no-store")
NO_SNIFF: Header = (b"x-content-type-options", b"nosniff")
CLOSE: Header = (b"connection", b"close")
JSON: tuple[Header, ...] = ((b"content-type", b"application/json"), NO_STORE)

_SINGLE_HEADERS = "authorization", "host", "origin", "last-event-id"


class HungUp(Exception):
    """The client went away in the middle of its request."""


class Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.verb: str = scope["method"]
        self.path: str = scope["path"]
        self.query: bytes = scope["query_string"]
        self.headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        self.answer_headers: list[Header] = [NO_SNIFF]
        self._header_lines: list[Header] = scope["headers"]
        self._receive = receive
        self._send = send

    def check_repeated_headers(self) -> None:
        """A proxy may have judged the request by the first of two, where we would take the last."""
        if len(self.headers) < len(self._header_lines):
            for name in _SINGLE_HEADERS:
                if len({value for key, value in self._header_lines if key == name.encode()}) > 1:
                    raise Invalid(name, "is sent twice, with different values. Send this header once.")

    async def body(self) -> bytes:
        body = b""
        declared = self.headers.get("content-length", "").lstrip("0")
        while int(declared or 0) <= MAX_REQUEST_BYTES and len(body) <= MAX_REQUEST_BYTES:
            message = await self._receive()
            if message["type"] != "http.request":
                raise HungUp
            body += bytes(message["body"])
            if not message["more_body"] and len(body) <= MAX_REQUEST_BYTES:
                return body
        raise too_large()

    async def hang_up(self) -> None:
        """Returns when the client has gone."""
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def start(self, status: int, headers: Iterable[Header]) -> None:
        await self._send({"type": "http.response.start", "status": status, "headers": [*headers, *self.answer_headers]})

    async def write(self, content: bytes, *, more: bool) -> None:
        await self._send({"type": "http.response.body", "body": content, "more_body": more})

    async def answer(self, status: int, content: bytes = b"", headers: Iterable[Header] = ()) -> None:
        length = () if status in (204, 304) else ((b"content-length", b"%d" % len(content)),)
        await self.start(status, (*headers, *length))
        await self.write(content, more=False)

    async def refuse(self, refusal: Refusal) -> None:
        headers = list(JSON)
        if refusal.retry_after is not None:
            headers.append((b"retry-after", b"%d" % math.ceil(refusal.retry_after)))
        if refusal.reason is Reason.BAD_CREDENTIAL:
            headers.append((b"www-authenticate", b"Bearer"))
        if refusal.reason is Reason.METHOD_NOT_ALLOWED:
            headers.append((b"allow", refusal.metadata["allow"].encode()))
        if refusal.reason is Reason.REQUEST_TOO_LARGE or "expect" in self.headers:
            headers.append(CLOSE)  # the rest of the body may never come, and the next request would pass for it
        await self.answer(STATUSES[refusal.reason].http, error_json(refusal), headers)


def error_json(refusal: Refusal) -> bytes:
    status = STATUSES[refusal.reason]
    details = [
        {
            "@type": f"type.googleapis.com/{detail.DESCRIPTOR.full_name}",
            **MessageToDict(detail, always_print_fields_with_no_presence=True),
        }
        for detail in details_of(refusal)
    ]
    error = {"code": status.http, "status": status.grpc.name, "message": refusal.message, "details": details}
    return msgspec.json.encode({"error": error})
