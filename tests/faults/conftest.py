import pytest

pytest.register_assert_rewrite("tests.faults.load", "tests.faults.stopped_clocks")

from tests.support.api import GrpcApi  # noqa: E402


@pytest.fixture
async def connect():
    """`connect(replica)` is its gRPC API, closed after the test."""
    apis = []

    def connect(replica, transport=GrpcApi):
        apis.append(transport(replica))
        return apis[-1]

    yield connect
    for api in apis:
        await api.close()
