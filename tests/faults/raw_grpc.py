"""gRPC written frame by frame: for calls that no library would send, and faster than any in Python would."""

import asyncio
import socket
from contextlib import asynccontextmanager

from tests.support.processes import API_KEY

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, RESET, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 3, 4, 6, 8
END_STREAM = ACK = 1
END_HEADERS = 4


def frame(kind, flags, stream, payload=b""):
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def framed(message):
    return b"\0" + len(message).to_bytes(4) + message


def _headers(method):
    headers = {":method": "POST", ":scheme": "http", ":path": f"/skyjo.v1.GameService/{method}", ":authority": "test"}
    headers |= {"content-type": "application/grpc", "te": "trailers", "authorization": f"Bearer {API_KEY}"}
    return b"".join(b"\0%c%b%c%b" % (len(k), k.encode(), len(v), v.encode()) for k, v in headers.items())


class RawGrpc:
    """A call's outcome is "answered", "refused" (a status without a message) or "reset"."""

    def __init__(self, reader, writer):
        self._reader = reader
        self._writer = writer
        self._next_stream = 1
        self._calls = {}
        self._answered = set()
        self._headers = {}
        writer.write(PREFACE + frame(SETTINGS, 0, 0) + frame(WINDOW_UPDATE, 0, 0, (1 << 30).to_bytes(4)))

    def call(self, method, body=b"", *, finished=True):
        stream, self._next_stream = self._next_stream, self._next_stream + 2
        headers = self._headers.get(method) or self._headers.setdefault(method, _headers(method))
        data = frame(DATA, END_STREAM * finished, stream, body)
        self._writer.write(frame(HEADERS, END_HEADERS, stream, headers) + data)
        outcome = self._calls[stream] = asyncio.get_running_loop().create_future()
        return outcome

    async def read_frames(self):
        try:
            await self._read_frames()
        finally:
            for outcome in self._calls.values():
                outcome.cancel()

    async def _read_frames(self):
        while True:
            head = await self._reader.readexactly(9)
            payload = await self._reader.readexactly(int.from_bytes(head[:3]))
            kind, flags, stream = head[3], head[4], int.from_bytes(head[5:])
            if kind in (SETTINGS, PING) and not flags & ACK:
                self._writer.write(frame(kind, ACK, 0, payload if kind == PING else b""))
            elif kind == DATA:
                self._answered.add(stream)
            elif kind == HEADERS and flags & END_STREAM:
                self._calls.pop(stream).set_result("answered" if stream in self._answered else "refused")
            elif kind == RESET and stream in self._calls:
                self._calls.pop(stream).set_result("reset")


def socket_to(address):
    host, _, port = address.rpartition("/")[2].rpartition(":")
    return socket.create_connection((host, int(port)))


@asynccontextmanager
async def raw_grpc(replica):
    reader, writer = await asyncio.open_connection(sock=socket_to(replica.grpc))
    connection = RawGrpc(reader, writer)
    reading = asyncio.create_task(connection.read_frames())
    try:
        yield connection
    finally:
        reading.cancel()
        writer.close()
