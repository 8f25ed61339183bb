"""Streams as server-sent events."""

import asyncio
from functools import partial

from skyjo.engine import Invalid
from skyjo.games.credentials import parse_token
from skyjo.games.errors import Reason, Refusal
from skyjo.games.wire.updates import Answer, Update
from skyjo.transport.gate import Gate
from skyjo.transport.http.exchange import NO_STORE, Exchange, error_json
from skyjo.transport.http.json_out import to_json
from skyjo.transport.http.routes import Parameters, read_request
from skyjo.transport.methods import Method
from skyjo.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse, WatchResultsResponse

HEARTBEAT_SECONDS = 15
# How long an EventSource waits before it reconnects to hear of an error that retrying does not mend.
_FINAL_RETRY_SECONDS = 1

_HEADERS = ((b"content-type", b"text/event-stream"), NO_STORE, (b"x-accel-buffering", b"no"))


async def serve_stream(gate: Gate, exchange: Exchange, method: Method, parameters: Parameters) -> None:
    is_game = method.request is WatchGameRequest
    if is_game:
        parameters = _take_access_token(exchange, parameters)
    position = ("after_version", "afterVersion") if is_game else ("cursor",)
    if last_event_id := exchange.headers.get("last-event-id"):
        parameters = [*(pair for pair in parameters if pair[0] not in position), (position[0], last_event_id)]
    outlet = _EventStream(exchange, is_resumed=any(name in position for name, _ in parameters))

    async def stream() -> None:
        try:
            await gate.stream("http", method, exchange.headers, partial(read_request, method, parameters, b""), outlet)
        except Refusal as refusal:
            await outlet.refuse(refusal)
        else:
            await outlet.finish()

    tasks = [asyncio.create_task(stream()), asyncio.create_task(outlet.beat_until_hang_up())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()


def _take_access_token(exchange: Exchange, parameters: Parameters) -> Parameters:
    """EventSource cannot set headers. URLs end up in logs, so an API key is never taken from one."""
    names = "access_token", "accessToken"
    for token in (value for name, value in parameters if name in names):
        if parse_token(token) is None:
            message = "access_token takes a seat or spectator token. An API key goes in the authorization header."
            raise Refusal(Reason.BAD_CREDENTIAL, message)
        if exchange.headers.setdefault("authorization", f"Bearer {token}").split()[-1:] != [token]:
            raise Invalid("access_token", "differs from another credential in this request. Send only one.")
    return [(name, value) for name, value in parameters if name not in names]


class _EventStream:
    def __init__(self, exchange: Exchange, is_resumed: bool) -> None:
        self._exchange = exchange
        self._is_resumed = is_resumed
        self._is_open = False
        self._is_finished = False

    async def open(self) -> None:
        if not self._is_open:
            self._is_open = True
            await self._exchange.start(200, _HEADERS)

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
        await self.open()
        await self._exchange.write(b"id: %b\ndata: %b\n\n" % (event_id.encode(), to_json(message)), more=True)

    async def finish(self) -> None:
        self._is_finished = True
        await (self._exchange.write(b"", more=False) if self._is_open else self._exchange.answer(204))

    async def refuse(self, refusal: Refusal) -> None:
        """EventSource gives up on any code but 200, so an error that is worth retrying travels as an event."""
        self._is_finished = True
        if not self._is_open and refusal.retry_after is None:
            await self._exchange.refuse(refusal)
            return
        await self.open()
        retry_millis = (refusal.retry_after or _FINAL_RETRY_SECONDS) * 1000
        event = b"retry: %d\nevent: status\ndata: %b\n\n" % (retry_millis, error_json(refusal))
        await self._exchange.write(event, more=False)

    async def beat_until_hang_up(self) -> None:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    return await self._exchange.hang_up()
            except TimeoutError:
                if self._is_open and not self._is_finished:
                    await self._exchange.write(b": alive\n\n", more=True)
