"""The listener can carry a WebSocket, to which the limits on requests do not apply."""

import aiohttp
from aiohttp import web

from skyjo.settings import Settings
from skyjo.transport.http.server import HttpServer
from skyjo.transport.limits import MAX_REQUEST_BYTES


async def echo(exchange):
    websocket = web.WebSocketResponse()
    await exchange.start_websocket(websocket)
    async for message in websocket:
        await websocket.send_bytes(message.data)
    return websocket


async def test_frames_pass_both_ways_after_an_upgrade():
    server = HttpServer(echo, Settings(http_port=0))
    port = server.bind()
    await server.start()
    try:
        async with aiohttp.ClientSession() as session, session.ws_connect(f"http://127.0.0.1:{port}") as websocket:
            for frame in b"\r\n\r\n", bytes(2 * MAX_REQUEST_BYTES):
                await websocket.send_bytes(frame)
                assert await websocket.receive_bytes() == frame
    finally:
        await server.stop(1)
