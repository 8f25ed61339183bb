"""One suite of behaviour, against real server processes, over both transports and on both stores."""

import pytest

from tests.support.api import GrpcApi, HttpApi
from tests.support.processes import Replica

_FAST_PLAYERS = {"token_rate": 100_000}


@pytest.fixture(scope="session")
def on_sqlite():
    with Replica(**_FAST_PLAYERS) as replica:
        yield replica
        assert "Internal error" not in replica.output


@pytest.fixture(scope="session")
def on_redis(redis_server):
    with Replica(store=redis_server.url, namespace="behaviour", **_FAST_PLAYERS) as replica:
        yield replica
        assert "Internal error" not in replica.output


@pytest.fixture(params=["grpc-redis", "grpc-sqlite", "http-redis"])
def replica_and_client(request):
    transport, store = request.param.split("-")
    return request.getfixturevalue(f"on_{store}"), GrpcApi if transport == "grpc" else HttpApi


@pytest.fixture
async def api(replica_and_client):
    replica, client = replica_and_client
    async with client(replica) as api:
        yield api
