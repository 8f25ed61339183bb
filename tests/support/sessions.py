"""Sessions of each kind: `Session` to speak the protocol by hand, and an `Api` that calls through one."""

import asyncio
import itertools
from collections import deque
from contextlib import asynccontextmanager, suppress

import aiohttp
import grpc
from google.protobuf.json_format import MessageToJson, Parse

from skyjo.v1.session_service_pb2 import Call, OpenSessionRequest, OpenSessionResponse
from tests.support.api import GrpcApi, Refused, channel_to, refusal_from_grpc
from tests.support.waiting import WAIT_SECONDS

FIELDS = {"GetGame": "get_game", "MakeMove": "make_move", "WatchGame": "watch_game"}
STATUS_NAMES = {status.value[0]: status.name for status in grpc.StatusCode}


class Session:
    """`async with kind(replica, authorization=...) as session`. Reading raises `Refused` for an error of the whole."""

    def __init__(self, replica, **headers):
        self._replica = replica
        self._headers = headers
        self._unread = deque()

    async def __aenter__(self):
        try:
            await self.open()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_):
        await self.close()

    def encode(self, calls):
        return OpenSessionRequest(calls=calls).SerializeToString()

    def decode(self, message):
        return OpenSessionResponse.FromString(message)

    async def send(self, *calls):
        await self.write(self.encode(calls))

    async def reply(self):
        """The next one, of whichever call. None if the session has ended with OK."""
        async with asyncio.timeout(WAIT_SECONDS):
            while not self._unread:
                if (message := await self.read()) is None:
                    return None
                self._unread += self.decode(message).replies
        return self._unread.popleft()

    async def ask(self, *calls):
        """Sends one message, and returns as many replies as it has calls, in the order of their ids."""
        await self.send(*calls)
        return sorted([await self.reply() for _ in calls], key=lambda reply: reply.id)


class GrpcSession(Session):
    transport = "grpc_session"

    async def open(self):
        self._channel = channel_to(self._replica)
        stub = self._channel.stream_stream("/skyjo.v1.SessionService/OpenSession")
        self._call = stub(metadata=tuple(self._headers.items()))

    async def close(self):
        await self._channel.close()

    async def write(self, message):
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # reading tells why
            await self._call.write(message)

    async def end_sending(self):
        await self._call.done_writing()

    async def read(self):
        try:
            message = await self._call.read()
        except grpc.aio.AioRpcError as error:
            raise refusal_from_grpc(error) from None
        return None if message is grpc.aio.EOF else message


class ProtobufSession(Session):
    transport = "websocket"
    subprotocols = ("skyjo.proto",)
    frame_type = aiohttp.WSMsgType.BINARY
    trust = True  # or an SSL context

    async def open(self):
        self._client = aiohttp.ClientSession()
        url = f"{self._replica.http}/v1/session"
        try:
            self.websocket = await self._client.ws_connect(
                url, protocols=self.subprotocols, headers=self._headers, ssl=self.trust, decode_text=False
            )
        except aiohttp.ClientConnectionError as error:
            raise Refused("UNAVAILABLE", repr(error)) from None
        except aiohttp.WSServerHandshakeError as error:
            raise Refused("UNAVAILABLE" if error.status == 503 else "UNKNOWN", repr(error)) from None

    async def close(self):
        """With no close frame, as when a page is closed or a process dies."""
        await self._client.close()

    async def write(self, message):
        with suppress(ConnectionError):  # reading tells why
            await self.websocket.send_frame(message, self.frame_type)

    async def read(self):
        frame = await self.websocket.receive()
        if frame.type is self.frame_type:
            return frame.data
        assert frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY)
        if frame.type is aiohttp.WSMsgType.CLOSE and frame.data >= 4000:
            raise Refused(STATUS_NAMES[frame.data - 4000], "", frame.extra)
        raise Refused("UNAVAILABLE", repr(frame))


class JsonSession(ProtobufSession):
    subprotocols = ("skyjo.json",)
    frame_type = aiohttp.WSMsgType.TEXT

    def encode(self, calls):
        return MessageToJson(OpenSessionRequest(calls=calls), indent=None, ensure_ascii=False).encode()

    def decode(self, message):
        return Parse(message, OpenSessionResponse())


SESSIONS = GrpcSession, ProtobufSession, JsonSession


def refusal_from_end(end):
    delay = end.retry_delay.ToMilliseconds() / 1000 if end.HasField("retry_delay") else None
    return Refused(STATUS_NAMES[end.code], end.message, end.reason or None, dict(end.metadata), delay)


class SessionApi(GrpcApi):
    """Moves, reads and watches go through one session, and through a new one once that is lost."""

    kind: type[Session]

    def __init__(self, replica):
        super().__init__(replica)
        self._replica = replica
        self._ids = itertools.count(1)
        self._running = None

    async def close(self):
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])
        await super().close()

    def _begin(self, method, request, headers):
        """Returns the call's id, and the queue of its replies."""
        if self._running is None:
            self._inboxes, self._unsent = {}, asyncio.Queue()
            self._running = asyncio.create_task(self._run(self._inboxes, self._unsent))
        credential = headers.get("authorization", "").removeprefix("Bearer ")
        call = Call(id=next(self._ids), credential=credential, **{FIELDS[method.name]: request})
        self._inboxes[call.id] = asyncio.Queue()
        self._unsent.put_nowait(call)
        return call.id, self._inboxes[call.id]

    async def _run(self, inboxes, unsent):
        session = self.kind(self._replica)
        writing = None
        try:
            await session.open()
            writing = asyncio.create_task(_keep_writing(session, unsent))
            while True:
                for reply in session.decode(await session.read()).replies:
                    inboxes[reply.id].put_nowait(reply)
                    if not reply.HasField("watch_game"):
                        del inboxes[reply.id]
        except Exception as error:
            self._running = None
            for inbox in inboxes.values():
                inbox.put_nowait(_as_lost(error))
        finally:
            if writing:
                writing.cancel()
            await session.close()

    async def _call(self, method, request, headers):
        if method.name not in FIELDS:
            return await super()._call(method, request, headers)
        _, inbox = self._begin(method, request, headers)
        reply = await asyncio.wait_for(_next_in(inbox), WAIT_SECONDS)
        assert reply.HasField(FIELDS[method.name])
        return getattr(reply, FIELDS[method.name])

    def _stream(self, method, request, headers):
        return (self._watch if method.name in FIELDS else super()._stream)(method, request, headers)

    @asynccontextmanager
    async def _watch(self, method, request, headers):
        call_id, inbox = self._begin(method, request, headers)

        async def messages():
            while not (reply := await _next_in(inbox)).HasField("end"):
                assert reply.HasField("watch_game")
                yield reply.watch_game

        try:
            yield messages()
        finally:
            if call_id in self._inboxes:
                self._unsent.put_nowait(Call(id=call_id, cancel={}))


async def _keep_writing(session, unsent):
    while True:
        await session.send(await unsent.get(), *[unsent.get_nowait() for _ in range(min(unsent.qsize(), 50))])


async def _next_in(inbox):
    reply = await inbox.get()
    if isinstance(reply, Exception):
        raise reply
    if reply.end.code:
        raise refusal_from_end(reply.end)
    return reply


def _as_lost(error):
    """To its open calls, an end of the session that is not their fault is a lost connection."""
    if isinstance(error, Refused) and error.reason in (None, "SHUTTING_DOWN", "REQUEST_TOO_SLOW"):
        return Refused("UNAVAILABLE", str(error))
    return error


class GrpcSessionApi(SessionApi):
    kind = GrpcSession


class ProtobufSessionApi(SessionApi):
    kind = ProtobufSession


class JsonSessionApi(SessionApi):
    kind = JsonSession


SESSION_APIS = GrpcSessionApi, ProtobufSessionApi, JsonSessionApi
