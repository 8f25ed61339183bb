"""A session with no client around it, over either transport. It never retries."""

from contextlib import asynccontextmanager

import aiohttp
import grpc

from skyjo.v1.session_service_pb2 import OpenSessionRequest, OpenSessionResponse
from tests.support.api import GrpcApi, Refused, refusal_from_grpc
from tests.support.processes import API_KEY


class Session:
    """`read` returns the bytes of a message, or raises `Refused` at an error of the whole session."""

    def __init__(self, read, write):
        self._read = read
        self._write = write

    async def send(self, **call):
        await self._write(OpenSessionRequest(calls=[{"credential": API_KEY, **call}]).SerializeToString())

    async def replies(self):
        return OpenSessionResponse.FromString(await self._read()).replies


@asynccontextmanager
async def grpc_session(server):
    async with GrpcApi(server) as api:
        stream = api.channel.stream_stream("/skyjo.v1.SessionService/OpenSession")()

        async def read():
            try:
                return await stream.read()
            except grpc.aio.AioRpcError as error:
                raise refusal_from_grpc(error) from None

        yield Session(read, stream.write)


@asynccontextmanager
async def websocket(server):
    url = f"{server.http}/v1/session"
    async with aiohttp.ClientSession() as client, client.ws_connect(url, protocols=["skyjo.proto"]) as socket:

        async def read():
            frame = await socket.receive()
            if frame.type is not aiohttp.WSMsgType.BINARY:
                raise Refused(frame.data, "The WebSocket is closed.", frame.extra)
            return frame.data

        yield Session(read, socket.send_bytes)


@asynccontextmanager
async def watching(transport, server, game_id):
    """A session whose one watch has shown the table."""
    async with transport(server) as session:
        await session.send(id=1, watch_game={"game_id": game_id})
        (reply,) = await session.replies()
        assert reply.HasField("watch_game"), reply
        yield session
