"""The promises about what is sent again, and for how long."""

import secrets
from functools import partial

import pytest
from grpc import StatusCode
from skyjo_client import SkyjoError
from skyjo_client.v1 import Move, Rules, Seat

from tests.clients.link import Link
from tests.clients.promises.setting import AT_ONCE, BOT, HOUR, PEOPLE, Setting, metric, once, raises
from tests.clients.remote_control import Line
from tests.support.processes import Replica
from tests.support.waiting import WAIT_SECONDS, wait_until


class Retries(Setting):
    @once
    @pytest.mark.parametrize("silently", [False, True])
    def test_a_reply_lost_after_the_commit_gives_one_move(self, connects, server, host, running, background, silently):
        moves = []
        for connect in connects:
            link, game = running(Link(self.address(server))), host.create_game(PEOPLE).game.game_id
            seat = connect(link.address, attempt_timeout=1 if silently else 10, timeout=60).seat(game, "annabel")
            link.lose_reply(holding="annabel", silently=silently)
            moves.append((link, game, seat, background(seat.move, Move(reveal=0))))
        for link, game, seat, move in moves:
            assert (move.result().duplicate, move.result().game.version) == (True, 2)
            assert (link.lost_replies, host.get_game(game).game.version) == (1, 2)
            assert seat.move(Move(reveal=1)).game.version == 3

    @once
    def test_a_reply_lost_after_time_was_added_adds_it_once(self, connect, link, host):
        client, game = connect(link.address), host.create_game(PEOPLE, rules=Rules(time_bank=HOUR)).game.game_id
        link.lose_reply(holding="annabel")
        answers = [client.add_time(game_id=game, player_id="ben", time=HOUR) for _ in range(2)]
        assert [(each.duplicate, each.game.version) for each in answers] == [(True, 2), (False, 3)]
        assert (link.lost_replies, answers[1].game.players[1].time_bank.ToTimedelta()) == (1, 3 * HOUR)

    @once
    def test_going_away_and_pausing_are_sent_again_after_a_lost_reply(self, connect, link, server, game):
        client = connect(link.address)
        before = {method: metric(server, "skyjo_calls_total", method=method) for method in ("SetPaused", "SetAway")}
        link.lose_reply(holding="annabel")
        assert client.set_paused(game_id=game, paused=True).game.version == 2
        link.lose_reply(holding="annabel")
        assert client.seat(game, "annabel").go_away().version == 3
        assert link.lost_replies == 2
        for method, calls in before.items():
            assert metric(server, "skyjo_calls_total", method=method) == calls + 2

    @once
    def test_a_reply_lost_after_the_deal_gives_one_game(self, connect, link, server, host):
        name = secrets.token_hex(8)
        before = metric(server, "skyjo_calls_total", method="CreateGame")
        link.lose_reply(holding=name)
        game = connect(link.address).create_game(players=[Seat(player_id=name), *PEOPLE]).game.game_id
        assert (link.lost_replies, metric(server, "skyjo_calls_total", method="CreateGame")) == (1, before + 2)
        assert [each.game_id for each in host.list_games(page_size=1000).games if name in each.player_ids] == [game]

    @once
    def test_a_token_is_asked_for_again_but_not_replaced_again(self, connect, link, server, host, game):
        client, token = connect(link.address), host.issue_token(game, player_id="ben").token
        link.lose_reply(holding="seat1.")
        assert client.issue_token(game_id=game, player_id="ben").token == token
        before = metric(server, "skyjo_calls_total", method="IssueToken")
        link.lose_reply(holding="seat1.")
        with raises(StatusCode.UNAVAILABLE, ""):
            client.issue_token(game_id=game, player_id="ben", rotate=True)
        assert (link.lost_replies, metric(server, "skyjo_calls_total", method="IssueToken")) == (2, before + 1)

    @once
    def test_a_request_that_is_too_large_is_not_sent_again(self, client, server):
        before = metric(server, "skyjo_calls_total", reason="REQUEST_TOO_LARGE")
        with raises(StatusCode.RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE") as caught:
            client.create_game(players=PEOPLE, seed="x" * 70_000)
        assert caught.value.retry_after is None
        assert metric(server, "skyjo_calls_total", reason="REQUEST_TOO_LARGE") <= before + 1

    @once
    def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_asks(self, connects, running, settings):
        server = running(Replica(token_rate=2, token_burst=1, **settings))
        refusals = partial(metric, server, "skyjo_calls_total", reason="RATE_LIMITED")
        for connect in connects:
            created = connect(self.address(server)).create_game(players=PEOPLE)
            spectator = connect(self.address(server), created.spectator_token)
            calls, before = 0, refusals()
            while refusals() - before < 2:
                calls += 1
                assert spectator.get_game(game_id=created.game.game_id).game == created.game
            assert refusals() - before < calls

    def test_calls_and_watches_give_up_when_their_time_is_spent(self, connect, server, game):
        with Link(self.address(server)) as link:
            client = connect(link.address, timeout=1)
            updates = iter(client.watch_game(game_id=game))
            next(updates)
        with pytest.raises(SkyjoError) as call:
            client.get_game(game_id=game)
        assert call.value.status in (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)
        with raises(StatusCode.UNAVAILABLE, ""):
            next(updates)

    @once
    def test_a_page_of_a_feed_is_asked_for_again(self, connect, link, host):
        client, name = connect(link.address), secrets.token_hex(8)
        game = host.create_game([Seat(player_id=name), BOT], notify_after=AT_ONCE).game.game_id
        wait_until(lambda: game in str(host.list_turns(page_size=1000)))
        host.abort_game(game)
        wait_until(lambda: game in str(host.list_results(page_size=1000)))
        for list_page in client.list_turns, client.list_results:
            link.lose_reply(holding=name)
            assert game in str(list_page(page_size=1000))
        assert link.lost_replies == 2


class GrpcRetries(Retries):
    @pytest.mark.parametrize("fault", [Line.end_reply, Line.reset_reply])
    def test_a_stream_that_a_proxy_breaks_off_is_sent_again(self, connect, line, game, fault, session):
        client = connect(line.address)
        seat = client.seat(game, "ben")
        fault(line)
        moved = seat.move(Move(reveal=0))
        assert (moved.duplicate, moved.game.version) == (True, 2)
        fault(line)
        assert next(iter(client.watch_game(game_id=game))).game.version == 2
        assert line.calls() == (3 if session else 4)
        assert seat.move(Move(reveal=1)).game.version == 3

    def test_a_reply_that_comes_after_its_attempt_gives_one_move(self, connect, line, game):
        seat = connect(line.address, attempt_timeout=2).seat(game, "ben")
        line.delay_reply()
        moved = seat.move(Move(reveal=0))
        assert (moved.duplicate, moved.game.version) == (True, 2)
        assert seat.move(Move(reveal=1)).game.version == 3

    @once
    def test_a_server_that_is_never_reached_is_unavailable(self, connects, line, background):
        line.refuse()
        seats = [connect(line.address, timeout=3).seat("any") for connect in connects]
        for attempt in [background(seat.view) for seat in seats] + [background(list, seat.watch()) for seat in seats]:
            with raises(StatusCode.UNAVAILABLE, ""):
                attempt.result(WAIT_SECONDS)
