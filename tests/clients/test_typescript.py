import pytest
from grpc import StatusCode
from skyjo_client.v1 import Move

pytest.register_assert_rewrite(
    "tests.clients.promises", "tests.clients.absence_promises", "tests.clients.javascript_promises"
)

from tests.clients.absence_promises import Absences  # noqa: E402
from tests.clients.javascript import Bridge  # noqa: E402
from tests.clients.javascript_promises import PlainJavaScript, ProxyAnswers  # noqa: E402
from tests.clients.promises import AUTHORITY, Calls, GrpcTls, GrpcWatches, Tls, Watches, raises  # noqa: E402


class TestGrpcInNode(Calls, GrpcWatches, Absences, GrpcTls, PlainJavaScript):
    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with Bridge().in_node("node") as bridge:
            yield bridge


class TestFetchInNode(Calls, Tls, ProxyAnswers):
    transport = "http"

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with AUTHORITY.cert_pem.tempfile() as ca, Bridge().in_node("browser", NODE_EXTRA_CA_CERTS=ca) as bridge:
            yield bridge


class TestFetchInChromium(Calls, Watches, Absences):
    transport = "http"
    # Chromium itself sends any request again if a connection that it reused closes before the first byte of a reply.
    test_a_token_is_asked_for_again_but_not_replaced_again = None

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with Bridge().in_chromium() as bridge:
            yield bridge

    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls, form):
        return {"cors_origins": form.url}

    def test_a_call_that_waits_behind_six_watches_names_them(self, connect, server, game):
        clients = [connect(server.http) for _ in range(6)]
        watches = [iter(client.watch_game(game_id=game)) for client in clients]
        for watch in watches:
            next(watch)
        with raises(StatusCode.DEADLINE_EXCEEDED, "") as caught:
            connect(server.http, timeout=0.3).seat(game, "ben").move(Move(reveal=0))
        assert "Keep at most five open" in caught.value.message
        clients[0].close()
        assert clients[1].seat(game, "ben").move(Move(reveal=1)).game.version == 2
