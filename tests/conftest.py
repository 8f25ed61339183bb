import os
import secrets
from contextlib import ExitStack

import pytest

# Tests fork only to start a program. gRPC's fork handlers start threads in the child, which can crash it before that.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
pytest.register_assert_rewrite("tests.support")

from tests.support.processes import RedisServer  # noqa: E402


@pytest.fixture(scope="session")
def redis_server():
    """Shared, so each test keeps to a namespace of its own."""
    with RedisServer() as server:
        yield server


@pytest.fixture
def namespace():
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture
def running():
    """`running(Replica())` starts a process, and kills it after the test."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/skyjo.db"
    return request.getfixturevalue("redis_server").url
