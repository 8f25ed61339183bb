"""A session as a WebSocket."""

import asyncio
from typing import Literal

from aiohttp import WSCloseCode, WSMsgType, web

from skyjo.engine import Invalid
from skyjo.model.refusals import Refusal
from skyjo.transport.gate import Gate
from skyjo.transport.http.exchange import Exchange
from skyjo.transport.limits import MAX_REQUEST_BYTES, too_large
from skyjo.transport.session.encoding import Encoding, Protobuf
from skyjo.transport.session.json_encoding import Json
from skyjo.transport.session.session import Link, Session
from skyjo.transport.statuses import STATUSES
from skyjo.units import SECOND

SUBPROTOCOLS: dict[str, tuple[Encoding, WSMsgType]] = {
    "skyjo.proto": (Protobuf(), WSMsgType.BINARY),
    "skyjo.json": (Json(), WSMsgType.TEXT),
}
_FIRST_ERROR_CODE = 4000
_CLOSE_WAIT = 1 * SECOND  # for the client's own close frame


async def serve_session(gate: Gate, exchange: Exchange) -> web.StreamResponse:
    """Accepts a WebSocket, and runs a session on it."""
    if exchange.query:
        raise Invalid("query", "must be empty. A credential goes in each call, or in the authorization header.")
    subprotocol = _choose_subprotocol(exchange.headers.get("sec-websocket-protocol"))
    encoding, frame_type = SUBPROTOCOLS[subprotocol]
    websocket = _WebSocket(
        protocols=[subprotocol],
        autoping=False,
        compress=False,
        decode_text=False,
        # This is above our own limit, so that the calls before a message a little too large are still answered.
        max_msg_size=4 * MAX_REQUEST_BYTES,
        timeout=_CLOSE_WAIT / SECOND,
    )
    await exchange.start_websocket(websocket)
    headers = {name.lower(): value for name, value in exchange.headers.items()}
    with exchange.cancelled_on_hang_up():
        try:
            await Session(gate, _Link(websocket, frame_type), encoding, headers).run()
        except Refusal as refusal:
            await websocket.refuse(refusal)
    return websocket


def _choose_subprotocol(offered: str | None) -> str:
    """Picks the first subprotocol that we have. aiohttp would log those offered, and some clients put a token there."""
    for name in map(str.strip, ["skyjo.json"] if offered is None else offered.split(",")):
        if name in SUBPROTOCOLS:
            return name
    raise Invalid("sec-websocket-protocol", f"must name {' or '.join(SUBPROTOCOLS)}, or be left out for JSON.")


class _WebSocket(web.WebSocketResponse[Literal[False]]):
    async def refuse(self, refusal: Refusal) -> bool:
        code = _FIRST_ERROR_CODE + STATUSES[refusal.reason].grpc.value[0]
        return await self.close(code=code, message=refusal.reason.name.encode())

    async def close(self, *, code: int = WSCloseCode.OK, message: bytes = b"", drain: bool = True) -> bool:
        if code == WSCloseCode.MESSAGE_TOO_BIG:  # aiohttp closes so on a message that is far too large.
            return await self.refuse(too_large())
        return await super().close(code=code, message=message, drain=drain)


class _Link(Link):
    transport = "websocket"

    def __init__(self, websocket: _WebSocket, frame_type: WSMsgType) -> None:
        self._websocket = websocket
        self._frame_type = frame_type

    async def read(self) -> bytes:
        frame = await self._websocket.receive()
        if frame.type is self._frame_type:
            message: bytes = frame.data
            return message
        if frame.type is WSMsgType.PING:
            await self.write(frame.data, WSMsgType.PONG)
        if frame.type in (WSMsgType.PING, WSMsgType.PONG):
            return b""  # It counts as an empty message. aiohttp would answer a flood of pings without a pause.
        if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
            raise Invalid("request", "is in the wrong kind of frame: skyjo.proto has binary ones, and JSON has text.")
        raise asyncio.CancelledError  # The WebSocket is closed.

    async def write(self, message: bytes, frame_type: WSMsgType | None = None) -> None:
        try:
            await self._websocket.send_frame(message, frame_type or self._frame_type)
        except ConnectionError:
            raise asyncio.CancelledError from None
