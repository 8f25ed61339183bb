import logging
from contextlib import AsyncExitStack

import pytest

from skyjo.transport.grpc import backlog
from tests.support.games import deal
from tests.support.local_server import HeldMoves, local_server
from tests.support.sessions import SESSIONS


@pytest.fixture
async def serve(redis_server, namespace, monkeypatch, caplog):
    """`await serve(**settings)` starts a server in this process. It must log no error."""
    monkeypatch.setattr(backlog, "_IDLE_AFTER", 0)  # shortens each stop
    async with AsyncExitStack() as stack:
        yield lambda **settings: stack.enter_async_context(local_server(redis_server.url, namespace, **settings))
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
async def server(serve):
    return await serve()


@pytest.fixture
async def table(server):
    return await deal(server.api)


@pytest.fixture(params=SESSIONS)
def kind(request):
    return request.param


@pytest.fixture
async def session(kind, server):
    async with kind(server) as session:
        yield session


@pytest.fixture
def held_moves(monkeypatch):
    return HeldMoves(monkeypatch)
