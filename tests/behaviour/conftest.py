"""One suite of behaviour, against real server processes, over both transports, in sessions and on both stores."""

import pytest

from tests.support.api import GrpcApi, HttpApi
from tests.support.processes import READ_KEY, Replica
from tests.support.sessions import GrpcSessionApi, JsonSessionApi, ProtobufSessionApi

_SETTINGS = {"token_rate": 100_000, "read_keys": READ_KEY}
_PLAIN = {"grpc-redis": GrpcApi, "grpc-sqlite": GrpcApi, "http-redis": HttpApi}
_IN_SESSIONS = {
    "grpc-session-sqlite": GrpcSessionApi,
    "protobuf-session-redis": ProtobufSessionApi,
    "json-session-redis": JsonSessionApi,
}
_FILES_WITH_SESSIONS = {"test_access", "test_ending", "test_moving", "test_people", "test_watching"}


@pytest.fixture(scope="session")
def on_sqlite():
    with Replica(**_SETTINGS) as replica:
        yield replica
        assert "Internal error" not in replica.output


@pytest.fixture(scope="session")
def on_redis(redis_server):
    with Replica(store=redis_server.url, namespace="behaviour", **_SETTINGS) as replica:
        yield replica
        assert "Internal error" not in replica.output


def pytest_configure(config):
    config.addinivalue_line("markers", "not_in_sessions: takes long, and would show nothing more there")


def pytest_generate_tests(metafunc):
    if "api" in metafunc.fixturenames:
        test = metafunc.definition
        has_sessions = test.path.stem in _FILES_WITH_SESSIONS and not test.get_closest_marker("not_in_sessions")
        ways = _PLAIN | _IN_SESSIONS if has_sessions else _PLAIN
        metafunc.parametrize("replica_and_client", list(ways.items()), ids=list(ways), indirect=True)


@pytest.fixture
def replica_and_client(request):
    name, client = request.param
    return request.getfixturevalue(f"on_{name.rpartition('-')[2]}"), client


@pytest.fixture
async def api(replica_and_client):
    replica, client = replica_and_client
    async with client(replica) as api:
        yield api
