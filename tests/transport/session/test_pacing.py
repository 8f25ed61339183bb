"""However much a session has sent, the event loop gets turns in between. They are counted here, not timed."""

import asyncio
from collections import Counter

import aiohttp
import pytest

from skyjo.transport.http.websocket import _Link
from tests.support.local_server import local_server

PINGS, LARGE_MESSAGES = 2000, 6


@pytest.fixture
async def reads_by_turn(monkeypatch):
    reads, turn, read = Counter(), 0, _Link.read

    async def count_turns():
        nonlocal turn
        while True:
            turn += 1
            await asyncio.sleep(0)

    async def counted_read(link):
        message = await read(link)
        reads[turn] += 1
        return message

    monkeypatch.setattr(_Link, "read", counted_read)
    counter = asyncio.create_task(count_turns())
    yield reads
    counter.cancel()


@pytest.fixture
async def websocket(redis_server, namespace):
    async with (
        local_server(redis_server.url, namespace) as server,
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{server.http}/v1/session", autoping=False) as websocket,
    ):
        yield websocket


async def test_a_flood_of_pings_is_answered_a_few_at_a_time(reads_by_turn, websocket):
    for number in range(PINGS):
        await websocket.ping(b"%d" % number)
    assert [(await websocket.receive()).data for _ in range(PINGS)] == [b"%d" % number for number in range(PINGS)]
    assert reads_by_turn.total() == PINGS
    assert max(reads_by_turn.values()) <= 16


async def test_large_messages_are_read_one_at_a_time(reads_by_turn, websocket):
    for number in range(LARGE_MESSAGES):
        await websocket.send_json({"calls": [{"id": number, "getGame": {"junk": [[]] * 2000}}]})
    replies = []
    while len(replies) < LARGE_MESSAGES:
        replies += (await websocket.receive_json())["replies"]
    assert list(reads_by_turn.values()) == [1] * LARGE_MESSAGES
