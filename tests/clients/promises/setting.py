"""The servers, clients and faults with which every promise is tested."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial

import grpc
import httpx
import pytest
from grpc import StatusCode
from prometheus_client.parser import text_string_to_metric_families
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, Move, Seat

from tests.clients.link import Link
from tests.clients.remote_control import Line
from tests.support.processes import API_KEY, READ_KEY, Replica
from tests.support.waiting import WAIT_SECONDS

PEOPLE = [Seat(player_id="annabel"), Seat(player_id="ben")]
BOT = Seat(player_id="bot", bot=BotLevel.BOT_LEVEL_EASY)
AT_ONCE = timedelta(0)
HOUR = timedelta(hours=1)

# For a test that the option `session` cannot change, or that shares its servers and waits between all of `connects`.
once = pytest.mark.parametrize("session", [False], ids=["once"])
in_session = pytest.mark.parametrize("session", [True], ids=["session"])


@contextmanager
def raises(status, reason):
    with pytest.raises(SkyjoError) as caught:
        yield caught
    assert (caught.value.status, caught.value.reason) == (status, reason), caught.value


def metric(server, name, **labels):
    text = httpx.get(f"{server.http}/metrics", trust_env=False, verify=False, timeout=WAIT_SECONDS).text
    text = "\n".join(line for line in text.splitlines() if line.startswith(name))  # Parsing all of it is slow.
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def open_watches(server):
    return sum(metric(server, "skyjo_streams", method=method) for method in ("WatchGame", "WatchResults", "WatchTurns"))


def first_turn(host, rules=None):
    """Plays a new game's opening, up to version 5. Returns its id, the starter and the other player."""
    game = host.create_game(PEOPLE, rules=rules).game.game_id
    for person in PEOPLE:
        for position in 0, 1:
            starter = host.make_move(game, Move(reveal=position), player_id=person.player_id).game.starter_id
    return game, starter, "ben" if starter == "annabel" else "annabel"


@contextmanager
def grpc_server(**answers):
    """Yields the address of a stand-in that has only these calls of the game service, each with fixed messages."""
    handlers = {
        name: grpc.unary_stream_rpc_method_handler(lambda *_, sent=sent: (each.SerializeToString() for each in sent))
        for name, sent in answers.items()
    }
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool, [grpc.method_handlers_generic_handler("skyjo.v1.GameService", handlers)])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


class Setting:
    transport = "grpc"
    has_sessions = False
    status_after_close = StatusCode.CANCELLED

    def address(self, server):
        return getattr(server, self.transport)

    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        return {}

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, settings):
        """A game has room for one spectator's watch, so that a test can have the next refused."""
        with Replica(read_keys=READ_KEY, max_spectator_streams=1, **settings) as server:
            yield server

    @pytest.fixture
    def session(self):
        return False

    @pytest.fixture
    def connect(self, form, running, session):
        def connect(address, credential=API_KEY, *, session=session, **options):
            options |= {"session": True} if session else {}
            return running(closing(form.connect(address, credential, **options)))

        return connect

    @pytest.fixture
    def connects(self, connect):
        """A `connect` for each value of the option `session`."""
        return [connect, partial(connect, session=True)] if self.has_sessions else [connect]

    @pytest.fixture
    def client(self, connect, server):
        return connect(self.address(server))

    @pytest.fixture
    def link(self, server, running):
        return running(Link(self.address(server)))

    @pytest.fixture
    def line(self, server, running):
        return running(closing(Line(server)))

    @pytest.fixture
    def host(self, server, running):
        """Acts and looks behind the back of the client under test."""
        return running(Client(server.grpc, API_KEY))

    @pytest.fixture
    def game(self, host):
        return host.create_game(PEOPLE).game.game_id

    @pytest.fixture
    def background(self):
        pool = ThreadPoolExecutor(max_workers=16)
        yield pool.submit
        pool.shutdown(wait=False)
