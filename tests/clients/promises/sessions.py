"""The promises of the option `session`. A class that inherits them runs its other tests with the option off and on."""

import math
from functools import partial

import pytest
from grpc import StatusCode
from skyjo_client.v1 import Move

from tests.clients.promises.setting import PEOPLE, Setting, grpc_server, in_session, metric, open_watches, raises
from tests.support.waiting import WAIT_SECONDS, wait_until


def open_sessions(server):
    return metric(server, "skyjo_streams", method="OpenSession")


def ended_sessions(server):
    return metric(server, "skyjo_calls_total", method="OpenSession")


def listeners(notices):
    """The options with which a client adds to this list when a watch is reconnecting, and when it is back."""
    return {"on_reconnecting": lambda _: notices.append("lost"), "on_reconnected": lambda: notices.append("back")}


def versions_until(last, updates):
    """Those of the events that a watch gives, up to the message with this version."""
    versions = []
    while last not in versions:
        versions += [event.version for event in next(updates).events]
    return versions


class Sessions(Setting):
    has_sessions = True

    @pytest.fixture(params=[False, True], ids=["plain", "session"])
    def session(self, request):
        return request.param

    def test_moves_reads_and_watches_share_one_session_if_the_option_is_on(self, client, server, game, session):
        carrier = {"grpc": "grpc_session", "http": "websocket"}[self.transport] if session else self.transport
        transports = {"GetGame": carrier, "MakeMove": carrier, "ListEvents": self.transport}

        def calls():
            return [metric(server, "skyjo_calls_total", method=name, transport=by) for name, by in transports.items()]

        wait_until(lambda: open_sessions(server) == open_watches(server) == 0)
        before = calls()
        client.list_events(game_id=game)
        assert open_sessions(server) == 0
        watches = [iter(client.watch_game(game_id=game)), iter(client.seat(game, "ben").turns())]
        for watch in watches:
            next(watch)
        client.get_game(game_id=game)
        client.seat(game, "ben").move(Move(reveal=0))
        assert calls() == [count + 1 for count in before]
        assert metric(server, "skyjo_streams", method="WatchGame", transport=carrier) == 2
        assert open_sessions(server) == (1 if session else 0)
        client.close()
        wait_until(lambda: open_sessions(server) == open_watches(server) == 0)

    @in_session
    def test_a_watch_that_is_not_read_is_put_off_and_loses_nothing(self, connect, link, server, host, game):
        wait_until(lambda: open_sessions(server) == 0)
        notices, ended = [], ended_sessions(server)
        client = connect(link.address, **listeners(notices))
        updates = iter(client.watch_game(game_id=game))
        version = next(updates).game.version
        while open_watches(server):
            assert version < 1000, "the client queues without a bound"
            for paused in [True, False] * 10:
                version = host.set_paused(game, paused).game.version
            assert client.get_game(game_id=game).game.version == version
        version = client.seat(game, "ben").move(Move(reveal=0)).game.version
        assert versions_until(version, updates) == list(range(2, version + 1))
        assert (link.connections, open_sessions(server), ended_sessions(server), notices) == (1, 1, ended, [])

    @in_session
    def test_a_call_that_is_too_large_fails_alone(self, client, server, game):
        updates = iter(client.watch_game(game_id=game))
        next(updates)
        ended = metric(server, "skyjo_calls_total", method="OpenSession", reason="REQUEST_TOO_LARGE")
        with raises(StatusCode.RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE") as caught:
            client.get_game(game_id=game, player_id="é" * 35_000)
        assert caught.value.retry_after is None
        with raises(StatusCode.RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE"):
            list(client.watch_game(game_id=game, player_id="x" * 70_000))
        client.seat(game, "ben").move(Move(reveal=0))
        assert next(updates).game.version == 2
        assert metric(server, "skyjo_calls_total", method="OpenSession", reason="REQUEST_TOO_LARGE") == ended

    @in_session
    def test_calls_that_do_not_fit_one_message_are_each_answered(self, client, background):
        for call in [background(client.get_game, game_id="x" * 30_000) for _ in range(8)]:
            with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"):
                call.result(WAIT_SECONDS)

    @in_session
    def test_many_watches_share_a_session_and_resume_in_one_new_one(self, connect, link, server, host, background):
        """More than a browser has connections for. After one cut they are read in turn, and after the next at once."""
        wait_until(lambda: open_sessions(server) == 0)
        notices, ended = [], ended_sessions(server)
        client = connect(link.address, **listeners(notices))
        games = [host.create_game(PEOPLE).game.game_id for _ in range(4)]
        watches = [(game, iter(client.watch_game(game_id=game))) for game in games * 3]
        assert all(next(watch).game.game_id == game for game, watch in watches)
        for cuts, (player, position) in enumerate([("ben", 0), ("ben", 1), ("annabel", 0)]):
            reads = [background(next, watch).result if cuts == 2 else partial(next, watch) for _, watch in watches]
            if cuts:
                link.cut()
            for game in games:
                client.make_move(game_id=game, player_id=player, move=Move(reveal=position))
            for (game, _), read in zip(watches, reads, strict=True):
                update = read()
                assert (update.game.game_id, [event.version for event in update.events]) == (game, [2 + cuts])
            wait_until(lambda: (open_sessions(server), open_watches(server)) == (1, len(watches)))
        wait_until(lambda: notices.count("lost") == notices.count("back") == 2 * len(watches))
        assert ended_sessions(server) == ended + 2

    @in_session
    def test_ending_a_watch_leaves_the_session_and_its_other_watches(self, connect, link, server, game):
        client = connect(link.address)
        kept = iter(client.watch_game(game_id=game))
        next(kept)
        for _ in client.watch_game(game_id=game):
            wait_until(lambda: open_watches(server) == 2)
            break
        wait_until(lambda: open_watches(server) == 1)
        client.seat(game, "ben").move(Move(reveal=0))
        assert (next(kept).game.version, link.connections) == (2, 1)


class GrpcSessions(Sessions):
    @in_session
    def test_a_retry_leaves_a_dead_session_whose_pings_are_answered(self, connect, line, game):
        """The timeout is too short for the client to notice the missing heartbeat instead."""
        client = connect(line.address, attempt_timeout=1, timeout=15)
        updates = iter(client.watch_game(game_id=game))
        next(updates)
        line.stall_streams()
        assert client.seat(game, "ben").move(Move(reveal=0)).duplicate
        assert next(updates).game.version == 2
        line.stall_streams()
        assert next(iter(client.watch_game(game_id=game))).game.version == 2

    @in_session
    def test_a_server_without_sessions_is_named_as_the_cause(self, connect, running):
        client = connect(running(grpc_server()), timeout=math.inf)
        for call in client.get_game, lambda **request: list(client.watch_game(**request)):
            with raises(StatusCode.UNIMPLEMENTED, "") as caught:
                call(game_id="any")
            assert "has no sessions" in caught.value.message
