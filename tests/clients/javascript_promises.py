"""What only the TypeScript client promises."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from grpc import StatusCode
from skyjo_client.v1 import Move, Rules

from tests.clients.javascript import WITH_WEBSOCKET, node, program
from tests.clients.promises.setting import PEOPLE, Setting, once, raises
from tests.support.processes import API_KEY
from tests.support.waiting import WAIT_SECONDS

PLAYERS = [{"playerId": "ana"}, {"playerId": "ben"}]


def creation(**fields):
    return {"players": PLAYERS} | fields


class PlainJavaScript(Setting):
    """`call` passes JSON on as it is, as a program does that no compiler has checked."""

    @once
    @pytest.mark.parametrize(
        ("method", "request_", "field", "advice"),
        [
            ("createGame", creation(rules={"max_rounds": 1}), "rules.max_rounds", "Write maxRounds."),
            ("createGame", creation(game_id="g"), "game_id", "Write gameId."),
            ("createGame", {"players": [PLAYERS[0], {"name": "ben"}]}, "players[1].name", "It has playerId, "),
            ("createGame", {"players": ["ana", "ben"]}, "players[0]", "must be an object"),
            ("createGame", {"players": "ana"}, "players", "must be an array"),
            ("createGame", creation(rules={"turnTimeout": 30}), "rules.turnTimeout", '"30s"'),
            ("createGame", creation(rules={"turnTimeout": "1m"}), "rules.turnTimeout", '"30s"'),
            ("createGame", creation(rules={"turnTimeout": {"secs": 30}}), "rules.turnTimeout.secs", "seconds"),
            ("makeMove", {"move": {"reveal": 3}}, "move.reveal", 'kind: { case: "reveal", value }'),
            ("makeMove", {"move": {"kind": {"reveal": 3}}}, "move.kind.reveal", "{ case, value }"),
            ("makeMove", {"move": {"kind": {"case": "keep_drawn", "value": 3}}}, "move.kind.case", "keepDrawn"),
            ("makeMove", {"move": {"kind": {"case": "draw", "value": {"a": 1}}}}, "move.kind.value.a", "It has none"),
            ("listGames", {"page_size": 1}, "page_size", "Write pageSize."),
            ("watchGame", {"gameId": "g", "after_version": 0}, "after_version", "Write afterVersion."),
            ("watchResults", {"after": "c"}, "after", "It has cursor."),
            ("watchTurns", {"playerId": "ana"}, "playerId", "It has cursor."),
            ("listTurns", {"playerId": "ana"}, "playerId", "It has cursor, pageSize."),
            ("listResults", {"gameId": "g"}, "gameId", "It has cursor, pageSize."),
            ("createGame", creation(notifyAfter=0), "notifyAfter", '"30s"'),
        ],
    )
    def test_a_field_that_would_be_dropped_is_refused_by_name(self, client, method, request_, field, advice):
        with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD") as caught:
            next(iter(client.call(method, request_)))
        assert caught.value.metadata == {"field": field}
        assert caught.value.message.startswith(field) and advice in caught.value.message

    @once
    def test_one_object_may_name_the_game_and_a_player_for_every_call(self, client, game):
        assert client.call("setPaused", {"gameId": game, "playerId": "ben", "paused": True}).game.paused

    @once
    def test_a_misspelt_option_is_refused_and_a_foreign_one_is_not(self, form, client, server, game):
        seat = client.seat(game, "ben")
        with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"):
            seat.call("move", Move(reveal=0), {"seen_version": 1})
        for method in "view", "suggest":
            with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"):
                seat.call(method, {"at_version": 1})
        with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"):
            form.invoke(0, "connect", server.grpc, {"timeout_ms": 1})
        assert seat.call("move", Move(reveal=0), {"queryKey": "mine"}).game.version == 2

    @once
    @pytest.mark.parametrize("duration", ["30.5s", {"seconds": 30, "nanos": 500_000_000}])
    def test_a_duration_is_text_or_an_object(self, client, duration):
        created = client.call("createGame", creation(rules={"turnTimeout": duration}, labels={"any_key": "is kept"}))
        assert created.game.rules.turn_timeout.ToMilliseconds() == 30_500

    @once
    def test_messages_that_the_server_sent_can_be_sent_back(self, client, host):
        game = host.create_game(PEOPLE, rules=Rules(max_rounds=3)).game
        again = client.call("createGame", {"players": list(game.players), "rules": game.rules, "seed": None}).game
        assert (again.rules, again.players[0].player_id) == (game.rules, "annabel")


class SessionInNode(Setting):
    def test_a_watch_keeps_node_running_and_an_idle_session_does_not(self, server, host, game, running):
        variables = {"SKYJO_SERVER": self.address(server), "SKYJO_API_KEY": API_KEY, "GAME_ID": game}
        process = running(node(program("unclosed.ts"), **variables, **WITH_WEBSOCKET))
        assert process.stdout.readline() == b"1\n"
        host.make_move(game, Move(reveal=0), player_id="ben")
        assert (process.wait(WAIT_SECONDS), process.stdout.read()) == (0, b"2\n2\n")


class ProxyAnswers(Setting):
    @pytest.fixture
    def proxy(self, running):
        """Gives the answers in its list, one a request."""

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                code, body = server.answers.pop(0)
                self.wfile.write(b"HTTP/1.0 %d\r\n\r\n%b" % (code, body))

        server = running(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()

    @pytest.mark.parametrize(
        "answer", [*((code, b"<html>") for code in (408, 500, 502, 503, 504, 522)), (200, b'{"ga')]
    )
    def test_a_proxys_failure_is_retried_and_its_refusal_is_not(self, connect, proxy, answer):
        proxy.answers = [answer, (200, b'{"nextPageToken": "more"}'), (403, b"<html>")]
        client = connect(f"http://127.0.0.1:{proxy.server_port}")
        assert client.list_games().next_page_token == "more"
        with raises(StatusCode.PERMISSION_DENIED, ""):
            client.list_games()
