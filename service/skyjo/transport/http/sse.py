"""Streams as server-sent events."""

import asyncio
from functools import partial

from aiohttp.web import StreamResponse

from skyjo.engine import Invalid
from skyjo.games.credentials import parse_token
from skyjo.games.errors import Reason, Refusal
from skyjo.games.wire.updates import Answer, Update
from skyjo.transport.gate import Gate, Headers
from skyjo.transport.http.exchange import NO_STORE, Exchange, error_json
from skyjo.transport.http.json_out import to_json
from skyjo.transport.http.routes import Parameters, read_request
from skyjo.transport.methods import Method
from skyjo.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse, WatchResultsResponse

HEARTBEAT_SECONDS = 15
# How long an EventSource waits before it reconnects to hear of an error that retrying does not mend.
_FINAL_RETRY_SECONDS = 1

_HEADERS = {"content-type": "text/event-stream", "x-accel-buffering": "no", **NO_STORE}
_TOKEN_PARAMETERS = "access_token", "accessToken"


async def serve_stream(gate: Gate, exchange: Exchange, method: Method, parameters: Parameters) -> StreamResponse:
    headers, is_game = exchange.headers, method.request is WatchGameRequest
    if is_game:
        headers = _with_access_token(headers, parameters)
        parameters = [(name, value) for name, value in parameters if name not in _TOKEN_PARAMETERS]
    position = ("after_version", "afterVersion") if is_game else ("cursor",)
    if last_event_id := headers.get("last-event-id"):
        parameters = [*(pair for pair in parameters if pair[0] not in position), (position[0], last_event_id)]
    outlet = _EventStream(exchange, is_resumed=any(name in position for name, _ in parameters))
    with exchange.cancelled_on_hang_up():
        heartbeat = asyncio.create_task(outlet.send_heartbeats())
        try:
            await gate.stream("http", method, headers, partial(read_request, method, parameters, b""), outlet)
        except Refusal as refusal:
            return await outlet.refuse(refusal)
        finally:
            heartbeat.cancel()
    return exchange.answer(204) if outlet.response is None else outlet.response


def _with_access_token(headers: Headers, parameters: Parameters) -> Headers:
    """EventSource cannot set headers. URLs end up in logs, so an API key is never taken from one."""
    headers = {name.lower(): value for name, value in headers.items()}
    for token in (value for name, value in parameters if name in _TOKEN_PARAMETERS):
        if parse_token(token) is None:
            message = "access_token takes a seat or spectator token. An API key goes in the authorization header."
            raise Refusal(Reason.BAD_CREDENTIAL, message)
        if headers.setdefault("authorization", f"Bearer {token}").split()[-1:] != [token]:
            raise Invalid("access_token", "differs from another credential in this request. Send only one.")
    return headers


class _EventStream:
    def __init__(self, exchange: Exchange, is_resumed: bool) -> None:
        self.response: StreamResponse | None = None  # once the stream is open
        self._exchange = exchange
        self._is_resumed = is_resumed

    async def open(self) -> None:
        await self._write(b"")

    async def send(self, message: Answer) -> None:
        if isinstance(message, Update):
            event_id = str(message.version)
        elif isinstance(message, WatchGameResponse):
            if self._is_resumed and not message.events and message.game.HasField("outcome"):
                return  # nothing is left to tell, and only a 204 stops an EventSource
            event_id = str(message.game.version or message.events[-1].version)
        else:
            assert isinstance(message, WatchResultsResponse)
            event_id = message.cursor
        await self._write(b"id: %b\ndata: %b\n\n" % (event_id.encode(), to_json(message)))

    async def refuse(self, refusal: Refusal) -> StreamResponse:
        """EventSource gives up on any code but 200, so an error that is worth retrying travels as an event."""
        if self.response is None and refusal.retry_after is None:
            return self._exchange.refuse(refusal)
        retry_millis = (refusal.retry_after or _FINAL_RETRY_SECONDS) * 1000
        return await self._write(b"retry: %d\nevent: status\ndata: %b\n\n" % (retry_millis, error_json(refusal)))

    async def send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            if self.response is not None:
                await self._write(b": alive\n\n")

    async def _write(self, content: bytes) -> StreamResponse:
        try:
            if self.response is None:
                self.response = await self._exchange.start_stream(_HEADERS)
            if content:
                await self.response.write(content)
        except ConnectionError:  # the reader has hung up
            raise asyncio.CancelledError from None
        return self.response
