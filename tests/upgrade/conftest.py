import re

import pytest

pytest.register_assert_rewrite("tests.faults.load")

from tests.support.earlier_api import EarlierApi  # noqa: E402
from tests.support.processes import RedisServer  # noqa: E402
from tests.upgrade.releases import RELEASES  # noqa: E402


@pytest.fixture(params=RELEASES, ids=lambda release: release.version)
def release(request):
    return request.param


@pytest.fixture
def as_released(release):
    """A message, with only the fields that the release has."""
    return EarlierApi(release.folder / "tests" / "promised-api.binpb").read


@pytest.fixture
def redis_url(release, running):
    """Of a Redis user with the ACL that the release documents. No command may be refused during the test."""
    page = (release.folder / "docs" / "operations.md").read_text(encoding="utf-8")
    acl = re.search(r"^ACL SETUSER skyjo on >(\S+) .*", page, re.MULTILINE)
    redis = running(RedisServer())
    with redis.client() as client:
        client.execute_command(*acl[0].split())
        yield f"redis://skyjo:{acl[1]}@127.0.0.1:{redis.port}"
        assert client.acl_log() == []


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request, tmp_path):
    return f"sqlite:///{tmp_path}/skyjo.db" if request.param == "sqlite" else request.getfixturevalue("redis_url")
