"""One request, and the ways to answer it."""

import asyncio
import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol
from urllib.parse import unquote

import msgspec
from aiohttp import HttpVersion11, web
from google.protobuf.json_format import MessageToDict

from skyjo.engine import Invalid
from skyjo.model.refusals import Reason, Refusal
from skyjo.transport.statuses import STATUSES, details_of

PendingBody = asyncio.Future[bytes | Refusal]

NO_STORE = {"cache-control": "no-store"}
JSON = {"content-type": "application/json", **NO_STORE}
# aiohttp would otherwise name itself and its version as the server.
_EVERY_ANSWER = {"server": "skyjo", "x-content-type-options": "nosniff"}


class Connection(Protocol):
    hung_up: asyncio.Future[None]
    closed: asyncio.Future[None]
    is_answer_optional: bool

    def upgrade(self) -> None: ...


class Exchange:
    def __init__(self, request: web.BaseRequest, body: PendingBody, connection: Connection) -> None:
        self.verb = request.method
        self.path = unquote(request.rel_url.raw_path)
        self.query = request.rel_url.raw_query_string
        self.headers: Mapping[str, str] = request.headers
        self.answer_headers: Mapping[str, str] = {}  # for whichever answer is given
        self._request = request
        self._body = body
        self._connection = connection

    def header_list(self, name: str) -> str:
        """Of a header that is a comma-separated list, and so may come in several lines."""
        return ", ".join(self._request.headers.getall(name, ()))

    async def body(self) -> bytes:
        expects_continue = not self._body.done() and self.headers.get("expect", "").lower() == "100-continue"
        if expects_continue and self._request.version >= HttpVersion11 and self._request.transport is not None:
            self._request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = await self._body
        if isinstance(body, Refusal):
            raise body
        return body

    def answer(self, status: int, content: bytes | None = None, headers: Mapping[str, str] = NO_STORE) -> web.Response:
        return web.Response(status=status, body=content, headers={**_EVERY_ANSWER, **headers, **self.answer_headers})

    def refuse(self, refusal: Refusal, code: int | None = None) -> web.Response:
        response = refusal_response(refusal, code)
        response.headers.update(self.answer_headers)
        return response

    async def start_stream(self, headers: Mapping[str, str]) -> web.StreamResponse:
        response = web.StreamResponse(headers={**_EVERY_ANSWER, **headers, **self.answer_headers})
        if self._request.version < HttpVersion11:  # it has no chunks, so only the close can end the stream
            response.force_close()
        await response.prepare(self._request)
        return response

    async def start_websocket(self, websocket: web.WebSocketResponse[Any]) -> None:
        if not websocket.can_prepare(self._request):
            raise Invalid("request", "is no WebSocket handshake. Open this path with a WebSocket client, as ws://.")
        websocket.headers.update(_EVERY_ANSWER)
        await websocket.prepare(self._request)
        self._connection.upgrade()

    def cancelled_on_hang_up(self) -> AbstractContextManager[None]:
        """For streams, which also end when the client only ends its sending."""
        return _cancelled_by(self._connection.hung_up)

    @contextmanager
    def cancelled_once_gone(self) -> Iterator[None]:
        """For reads. Any other call runs to its end, so that a client may send a move and not wait."""
        self._connection.is_answer_optional = True
        try:
            with _cancelled_by(self._connection.closed):
                yield
        finally:
            self._connection.is_answer_optional = False


@contextmanager
def _cancelled_by(event: asyncio.Future[None]) -> Iterator[None]:
    task = asyncio.current_task()
    assert task is not None

    def cancel(_: object) -> None:
        task.cancel()

    event.add_done_callback(cancel)
    try:
        yield
    finally:
        event.remove_done_callback(cancel)


def refusal_response(refusal: Refusal, code: int | None = None) -> web.Response:
    """`code` takes the place of the reason's own."""
    headers = _EVERY_ANSWER | JSON
    if refusal.retry_after is not None:
        headers["retry-after"] = str(math.ceil(refusal.retry_after))
    if refusal.reason is Reason.BAD_CREDENTIAL:
        headers["www-authenticate"] = "Bearer"
    if refusal.reason is Reason.METHOD_NOT_ALLOWED:
        headers["allow"] = refusal.metadata["allow"]
    return web.Response(status=code or STATUSES[refusal.reason].http, body=error_json(refusal, code), headers=headers)


def error_json(refusal: Refusal, code: int | None = None) -> bytes:
    status = STATUSES[refusal.reason]
    details = [
        {
            "@type": f"type.googleapis.com/{detail.DESCRIPTOR.full_name}",
            **MessageToDict(detail, always_print_fields_with_no_presence=True),
        }
        for detail in details_of(refusal)
    ]
    error = {"code": code or status.http, "status": status.grpc.name, "message": refusal.message, "details": details}
    return msgspec.json.encode({"error": error})
