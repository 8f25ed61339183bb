import pytest

from tests.support.processes import Replica


@pytest.fixture(scope="package")
def replica(redis_server):
    with Replica(store=redis_server.url, namespace="load") as replica:
        yield replica
