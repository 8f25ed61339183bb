import pytest

pytest.register_assert_rewrite("tests.tools.copy.stores")

from tests.tools.copy.stores import Place  # noqa: E402


@pytest.fixture
def place(tmp_path, redis_server, namespace, running):
    """`place("redis", 1)` is an empty store."""

    def place(kind, number):
        if kind == "sqlite":
            return Place(f"sqlite:///{tmp_path}/{number}#? %.db", namespace)
        return Place(f"{redis_server.url}/{number}", namespace, running(redis_server.client(db=number)))

    return place


@pytest.fixture(params=["sqlite-redis", "redis-sqlite", "sqlite-sqlite", "redis-redis"])
def stores(request, place):
    return [place(kind, number) for number, kind in enumerate(request.param.split("-"), 1)]


@pytest.fixture(params=["sqlite-redis", "redis-sqlite"])
def unlike_stores(request, place):
    """Each kind once at each end."""
    return [place(kind, number) for number, kind in enumerate(request.param.split("-"), 1)]
