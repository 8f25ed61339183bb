import pytest

from tests.clients.javascript import web_server
from tests.deploy.players import build_players


@pytest.fixture(scope="session")
def page_url():
    """An empty page of another origin, for the player in a browser."""
    with web_server(lambda _: b"") as url:
        yield url


@pytest.fixture(scope="session")
def commands(tmp_path_factory, page_url):
    return build_players(tmp_path_factory.mktemp("players"), page_url)
