import pytest

from tests.support.processes import Replica

FRIENDLY_ORIGIN = "https://table.example"


@pytest.fixture(scope="session")
def replica():
    """Shared, so each test keeps to games of its own."""
    with Replica(cors_origins=FRIENDLY_ORIGIN) as replica:
        yield replica


@pytest.fixture(scope="session")
def open_replica():
    """As on a developer's machine: on loopback, with no key."""
    with Replica(api_keys=None) as replica:
        yield replica
