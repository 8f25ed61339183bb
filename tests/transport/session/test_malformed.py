"""A message that cannot be read ends its session with a reason. A fault within one call ends only that call."""

import asyncio
import json

import aiohttp
import grpc
import pytest

from tests.support.api import refused
from tests.support.processes import API_KEY
from tests.support.session_calls import outcome, outcomes, read
from tests.support.sessions import JsonSession, ProtobufSession
from tests.support.waiting import WAIT_SECONDS

BAD_PROTOBUF = [
    b"\xff" * 20,
    b"\x0a\x05\x08",  # cut short
    b"\x0a\xff\xff\xff\xff\x07",  # a call of 2 GiB
    b"\x0a\x04\x12\x02\xc3\x28",  # a credential that is not UTF-8
    b"\x0a\x04\x08\x01\x7a\x00",  # a kind from a later release
    b"\xa3\x06" * 15_000 + b"\xa4\x06" * 15_000,  # nested groups
    b'{"calls": []}',
]
BAD_JSON = [
    b"nonsense",
    b"[1]",
    b"null",
    b'{"calls": [',
    b'{"calls": []} {"calls": []}',
    b'{"calls": {}}',
    b'{"calls": [1]}',
    b'{"calls": [null]}',
    b'{"cals": []}',
    b'{"id": 1, "getGame": {}}',
    b'{"calls": [], "calls": [{"getGame": {}}]}',
    b'{"calls": [{"id": "one", "getGame": {}}]}',
    b'{"calls": [{"id": 1.5, "getGame": {}}]}',
    b'{"calls": [{"id": 2147483648, "getGame": {}}]}',
    b'{"calls": [{"credential": 5, "getGame": {}}]}',
    b'{"calls": [{"credential": "\\ud800", "getGame": {}}]}',
    b'{"calls": [{"createGame": {}}]}',
    b'{"calls": [{"getGame": null}]}',
    b'{"calls": [{"getGame": {}, "makeMove": {}}]}',
    b'{"calls": [{"getGame": {}, "cancel": {}}]}',
    b'{"calls": [{"cancel": true}]}',
    b'{"calls": ' + b"[" * 30_000 + b"]" * 30_000 + b"}",
]


async def test_a_message_that_cannot_be_read_ends_its_session_and_no_other(kind, session, server, table):
    await session.ask(read(1, table))
    for message in BAD_JSON if kind is JsonSession else BAD_PROTOBUF:
        async with kind(server) as spoiled:
            await spoiled.send(read(1, table))
            await spoiled.write(message)
            assert outcome(await spoiled.reply()) == "get_game", message[:60]
            with refused("INVALID_FIELD"):
                pytest.fail(f"{message[:60]} got {await spoiled.reply()}")
    assert outcomes(await session.ask(read(1, table))) == ["get_game"]


async def test_a_message_without_calls_does_nothing(kind, session, table):
    for message in [b"{}", b'{"calls": []}', b'{"calls": null}'] if kind is JsonSession else [b"", b"\x78\x01"]:
        await session.write(message)
    assert outcomes(await session.ask(read(1, table))) == ["get_game"]


@pytest.mark.parametrize("kind", [ProtobufSession, JsonSession])
async def test_a_message_far_too_large_ends_a_websocket(session):
    await session.write(b" " * 2**20)
    with refused("REQUEST_TOO_LARGE") as caught:
        await session.reply()
    assert caught.value.status == "RESOURCE_EXHAUSTED"


async def test_a_message_far_too_large_is_refused_by_grpc_itself(server):
    # A blocking channel, since that of asyncio can drop a status that comes during a write.
    with grpc.insecure_channel(server.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        call = channel.stream_stream("/skyjo.v1.SessionService/OpenSession")(iter([b" " * 2**20]), WAIT_SECONDS)
        assert await asyncio.to_thread(call.code) is grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_a_fault_in_the_json_of_one_request_ends_only_that_call(server, table):
    game = {"gameId": table.id}
    requests = [
        {"getGame": game | {"colour": "red"}},
        {"getGame": {"gameId": 5}},
        {"getGame": []},
        {"makeMove": game | {"playerId": "ana", "move": {"reveal": "first"}}},
        {"makeMove": game | {"playerId": "ana", "move": {"reveal": 0, "draw": {}}}},
        {"watchGame": game | {"afterVersion": 1.5}},
        {"get_game": {"game_id": table.id}},
    ]
    calls = [{"id": str(n), "credential": API_KEY, **request} for n, request in enumerate(requests)]
    async with JsonSession(server) as session:
        await session.write(json.dumps({"calls": calls}).encode())
        replies = sorted([await session.reply() for _ in calls], key=lambda reply: reply.id)
    assert outcomes(replies) == ["INVALID_FIELD"] * 6 + ["get_game"]
    assert all(reply.end.metadata["field"] in reply.end.message for reply in replies[:-1])
    assert "colour" in replies[0].end.message


@pytest.mark.parametrize(("kind", "other"), [(ProtobufSession, JsonSession), (JsonSession, ProtobufSession)])
async def test_the_other_type_of_frame_ends_the_session(kind, other, session, table):
    await session.websocket.send_frame(session.encode([read(1, table)]), other.frame_type)
    closed = await session.websocket.receive()
    assert (closed.type, closed.data, closed.extra) == (aiohttp.WSMsgType.CLOSE, 4003, "INVALID_FIELD")


HANDSHAKE = (
    b"GET /v1/session HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def frame(first_byte, payload=b""):
    """Masked with zeros."""
    return bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload


async def close_code_after(server, frames):
    """Requires that the connection ends with it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.http.rpartition(":")[2])
    try:
        writer.write(HANDSHAKE)
        assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
        writer.write(frames)
        async with asyncio.timeout(8):  # before the session is ended for making no call
            closing = await reader.read()
    finally:
        writer.close()
    assert closing[:1] == b"\x88", (frames, closing)
    return int.from_bytes(closing[2:4])


async def test_faults_in_the_websockets_own_framing_get_a_close_code(server):
    codes = {
        frame(0x83): 1002,  # a reserved opcode
        frame(0xC1, b"{}"): 1002,  # compressed, which was not agreed
        frame(0x80, b"{}"): 1002,  # continues nothing
        frame(0x01, b"{") + frame(0x81, b"{}"): 1002,  # begins within another message
        frame(0x09): 1002,  # a ping in parts
        frame(0x88, b"\0\1"): 1002,  # no such close code
        frame(0x81, b'{"\xc3\x28": 1}'): 4003,  # not UTF-8
        frame(0x01, b'{"calls"') + frame(0x80, b": [{}]}"): 4003,  # well framed, in two parts
        b"\x81\xff" + (2**40).to_bytes(8) + bytes(4): 4008,  # announces a terabyte
    }
    assert (
        dict(zip(codes, await asyncio.gather(*(close_code_after(server, each) for each in codes)), strict=True))
        == codes
    )
