import pytest
from grpc import StatusCode
from skyjo_client import Client
from skyjo_client.v1 import Move

from tests.clients.javascript import WITH_WEBSOCKET, Bridge, bundle, node, program, web_server
from tests.clients.javascript_promises import PlainJavaScript, ProxyAnswers, SessionInNode
from tests.clients.promises import CommonPromises, GrpcPromises
from tests.clients.promises.calls import Calls
from tests.clients.promises.retries import Retries
from tests.clients.promises.seats import Seats, SeatVersions
from tests.clients.promises.setting import PEOPLE, in_session, metric, once, raises
from tests.clients.promises.tls import AUTHORITY, AuthorityAsText, Tls
from tests.support.processes import Replica


def test_a_sessions_messages_ids_and_timers():
    with node(program("session.test.ts")) as process:
        report = process.stdout.read().decode()
        assert process.wait() == 0, report


def test_a_session_over_http_says_that_it_needs_a_websocket():
    script = """
        import { connect } from "./src/browser.js";
        delete globalThis.WebSocket;
        for (const session of [false, { of: "other code" }, true]) {
          try { connect("http://127.0.0.1", { session }); console.log("fine"); } catch (e) { console.log(String(e)); }
        }
    """
    with node(bundle(script, "node")) as process:
        assert process.stdout.read().startswith(b"fine\nfine\nTypeError: A session over HTTP needs a global WebSocket")


class TestGrpcInNode(GrpcPromises, SeatVersions, AuthorityAsText, SessionInNode, PlainJavaScript):
    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with Bridge().in_node("node") as bridge:
            yield bridge


class TestFetchInNode(Calls, Seats, SeatVersions, Retries, Tls, ProxyAnswers, SessionInNode):
    """The WebSocket takes the whole suite in Chromium, and here only what is special to Node."""

    transport = "http"

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with (
            AUTHORITY.cert_pem.tempfile() as ca,
            Bridge().in_node("browser", NODE_EXTRA_CA_CERTS=ca, **WITH_WEBSOCKET) as bridge,
        ):
            yield bridge

    def test_a_session_works_over_tls(self, connect, tls_server):
        client = connect(tls_server.http, session=True)
        game = client.create_game(players=PEOPLE).game.game_id
        assert client.seat(game, "ben").move(Move(reveal=0)).game.version == 2


class TestFetchInChromium(CommonPromises, SeatVersions):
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

    @once
    def test_a_call_that_waits_behind_six_watches_names_them(self, connect, server, game):
        clients = [connect(server.http) for _ in range(6)]
        watches = [iter(client.watch_game(game_id=game)) for client in clients]
        for watch in watches:
            next(watch)
        with raises(StatusCode.DEADLINE_EXCEEDED, "") as caught:
            connect(server.http, timeout=0.3).seat(game, "ben").move(Move(reveal=0))
        assert (
            "Keep at most five open" in caught.value.message and "a session has no such limit" in caught.value.message
        )
        clients[0].close()
        assert clients[1].seat(game, "ben").move(Move(reveal=1)).game.version == 2

    @in_session
    def test_a_move_does_not_wait_behind_twenty_watches(self, client, server, game):
        watches = [iter(client.watch_game(game_id=game)) for _ in range(20)]
        assert {next(watch).game.version for watch in watches} == {1}
        assert metric(server, "skyjo_streams", method="WatchGame", transport="websocket") == 20
        assert client.seat(game, "ben").move(Move(reveal=0)).game.version == 2
        assert {next(watch).game.version for watch in watches} == {2}

    @in_session
    def test_a_page_of_another_origin_gets_no_session_even_without_keys(self, connect, running):
        server = running(Replica(api_keys=None))
        game = running(Client(server.grpc)).create_game(PEOPLE).game.game_id
        with raises(StatusCode.UNAVAILABLE, "") as caught:
            next(iter(connect(server.http, None, timeout=0.1).watch_game(game_id=game)))
        assert "SKYJO_CORS_ORIGINS" in caught.value.message
        assert metric(server, "skyjo_calls_total", transport="websocket") == 0

    @in_session
    def test_a_sessions_url_keeps_the_prefix_and_has_no_credential(self, connect, running):
        paths = set()
        url = running(web_server(lambda path: paths.add(path) or b"no upgrade"))
        with raises(StatusCode.UNAVAILABLE, "") as caught:
            next(iter(connect(f"{url}/games/", timeout=0.1).watch_game(game_id="any")))
        assert paths == {"/games/v1/session"}
        assert "out of reach" in caught.value.message and "proxy" in caught.value.message
