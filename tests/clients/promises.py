"""What docs/clients.md promises, as tests that each form of the Python and TypeScript clients inherits.

A subclass has a `form` fixture, whose `connect` returns something with the interface of the blocking client.
If it also inherits from session_promises.py, each test runs with the option `session` off and on.
"""

import math
import random
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from itertools import islice

import httpx
import pytest
import trustme
from grpc import StatusCode
from prometheus_client.parser import text_string_to_metric_families
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, Clearing, Move, Phase, RowCleared, Rules, Seat, StackedDeck

from tests.clients.link import Link
from tests.clients.remote_control import READ_KEY, Line, aging_replica
from tests.support.processes import API_KEY, Replica
from tests.support.waiting import WAIT_SECONDS, wait_until

PEOPLE = [Seat(player_id="annabel"), Seat(player_id="ben")]
BOT = Seat(player_id="bot", bot=BotLevel.BOT_LEVEL_EASY)
AUTHORITY = trustme.CA()
AT_ONCE = timedelta(0)

# For a test that the option `session` cannot change, or that shares its servers and waits between all of `connects`.
once = pytest.mark.parametrize("session", [False], ids=["once"])


@contextmanager
def raises(status, reason):
    with pytest.raises(SkyjoError) as caught:
        yield caught
    assert (caught.value.status, caught.value.reason) == (status, reason), caught.value


def metric(server, name, **labels):
    text = httpx.get(f"{server.http}/metrics", trust_env=False, verify=False, timeout=WAIT_SECONDS).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def open_watches(server):
    return sum(metric(server, "skyjo_streams", method=method) for method in ("WatchGame", "WatchResults", "WatchTurns"))


class Setting:
    transport = "grpc"
    has_sessions = False

    def address(self, server):
        return getattr(server, self.transport)

    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        return {}

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, settings):
        with Replica(read_keys=READ_KEY, **settings) as server:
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


class Tls(Setting):
    @pytest.fixture(scope="class")
    @classmethod
    def tls_server(cls):
        certificate = AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        with certificate.tempfile() as pem, Replica(tls_cert=pem, tls_key=pem) as server:
            yield server

    def test_tls_works_with_a_custom_authority(self, connect, tls_server):
        client = connect(self.address(tls_server), ca=AUTHORITY.cert_pem.bytes())
        game = client.create_game(players=PEOPLE).game
        assert next(iter(client.watch_game(game_id=game.game_id))).game == game


class GrpcTls(Tls):
    @pytest.mark.parametrize(("authority", "host"), [(trustme.CA(), "127.0.0.1"), (AUTHORITY, "localhost")])
    def test_a_certificate_of_another_authority_or_name_is_refused_for_good(self, connect, tls_server, authority, host):
        client = connect(tls_server.grpc.replace("127.0.0.1", host), ca=authority.cert_pem.bytes(), timeout=math.inf)
        with raises(StatusCode.UNAVAILABLE, "") as caught:
            client.get_game(game_id="any")
        assert re.search("certificate|verification", caught.value.message, re.IGNORECASE)

    @once
    def test_a_handshake_that_is_stuck_is_begun_anew(self, connect, tls_server, running):
        link = running(Link(tls_server.grpc))
        link.lose_reply(holding="", silently=True)
        client = connect(link.address, ca=AUTHORITY.cert_pem.bytes(), attempt_timeout=2)
        assert client.create_game(players=PEOPLE).game.version == link.lost_replies == 1

    @once
    def test_a_ca_that_is_no_certificate_is_named(self, connect, server):
        with pytest.raises(ValueError, match="no PEM certificate"):
            connect(server.grpc, ca=b"ca.pem")


class Calls(Setting):
    def test_every_rpc_is_reachable(self, client):
        game = client.create_game(players=PEOPLE, labels={"cup": "été & <b>"}).game.game_id
        assert client.get_game(game_id=game).summary.labels == {"cup": "été & <b>"}
        assert game in [each.game_id for each in client.list_games(page_size=1000).games]
        move = client.suggest_move(game_id=game, player_id="ben", level=BotLevel.BOT_LEVEL_EASY).move
        assert client.make_move(game_id=game, player_id="ben", move=move).game.version == 2
        assert client.list_events(game_id=game, after_version=1).events[0].card_revealed.position == move.reveal
        assert client.issue_token(game_id=game, player_id="ben").token.startswith("seat1.")
        assert client.set_away(game_id=game, player_id="ben", away=True).game.players[1].away
        assert client.set_paused(game_id=game, paused=True).game.paused
        assert client.seat(game, "ben").leave().players[1].forfeited
        assert client.leave_game(game_id=game, player_id="ben").game.players[1].forfeited
        assert client.abort_game(game_id=game).game.phase == Phase.PHASE_ABORTED
        assert client.get_record(game_id=game).record.steps[0].move == move
        assert any(result.game.game_id == game for result in client.watch_results())
        client.delete_game(game_id=game)
        with raises(StatusCode.NOT_FOUND, "GAME_NOT_FOUND"):
            client.get_game(game_id=game)

    def test_a_game_with_house_rules_is_played_to_its_end(self, client):
        rules = Rules(max_rounds=1, rows=2, columns=3, opening_cards=3, clearing=Clearing.CLEARING_COLUMNS_AND_ROWS)
        decks = [StackedDeck(cards=[1, 2, 3, 7, 7, 7])]
        game = client.create_game(players=[PEOPLE[0], BOT], rules=rules, decks=decks, seed="house rules").game.game_id
        seat = client.seat(game, "annabel")
        for view in seat.turns():
            seat.move(view.legal_moves[-1])
        assert seat.view().phase == Phase.PHASE_FINISHED
        events = [event for update in client.watch_game(game_id=game, after_version=0) for event in update.events]
        assert RowCleared(row=1, value=7) in [event.row_cleared for event in events]

    def test_a_players_id_arrives_as_it_is(self, client):
        name = "Zoë +&=/?#%20 🂡"
        game = client.create_game(players=[Seat(player_id=name), *PEOPLE]).game.game_id
        assert client.seat(game, name).view().viewer_id == name

    def test_an_error_has_status_reason_message_and_metadata(self, client, game):
        with raises(StatusCode.OUT_OF_RANGE, "VERSION_AHEAD") as caught:
            client.seat(game, "ben").move(Move(reveal=0), seen_version=7)
        assert caught.value.metadata == {"version": "1"}
        assert caught.value.message.startswith("seen_version is 7, but")

    @pytest.mark.parametrize("game_id", ["", "..", "a/events", "a:watch"])
    def test_an_id_that_no_game_can_have_is_refused(self, client, game_id):
        with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD") as caught:
            client.get_game(game_id=game_id)
        assert caught.value.metadata == {"field": "game_id"}

    def test_a_client_carries_its_credential(self, connect, server, host, game):
        token = host.issue_token(game, player_id="ben").token
        assert connect(self.address(server), f"{token}\n").seat(game).view().viewer_id == "ben"
        with raises(StatusCode.UNAUTHENTICATED, "BAD_CREDENTIAL"):
            connect(self.address(server), None).get_game(game_id=game)
        with pytest.raises(ValueError, match="not printable ASCII"):
            connect(self.address(server), "two\nlines")

    def test_a_move_carries_the_version_that_was_seen_and_no_later_one(self, client, host, game):
        for seat in client.seat(game, "annabel"), client.seat(game, "ben"):
            seat.move(Move(reveal=0))
            seat.move(Move(reveal=1))
        player = host.get_game(game).game.current_player_id
        seat = client.seat(game, player)
        updates = iter(seat.watch())
        next(updates)
        host.make_move(game, Move(draw={}), player_id=player)  # the watch gets this, but the user does not take it
        with raises(StatusCode.ABORTED, "STALE_VERSION"):
            seat.move(Move(keep_drawn=0))
        next(updates)
        assert seat.move(Move(keep_drawn=0)).game.version == 7

    def test_turns_skips_the_views_from_before_the_seats_last_move(self, client, host, game):
        seat = client.seat(game, "annabel")
        turns = iter(seat.turns())
        assert next(turns).version == 1
        host.make_move(game, Move(reveal=0), player_id="ben")
        host.make_move(game, Move(reveal=1), player_id="ben")
        seat.move(Move(reveal=0))
        assert next(turns).version == 4

    @once
    @pytest.mark.parametrize("silently", [False, True])
    def test_a_reply_lost_after_the_commit_gives_one_move(self, connects, server, host, running, background, silently):
        moves = []
        for connect in connects:
            link, game = running(Link(self.address(server))), host.create_game(PEOPLE).game.game_id
            seat = connect(link.address, attempt_timeout=1 if silently else 10, timeout=60).seat(game, "annabel")
            link.lose_reply(holding="annabel", silently=silently)
            moves.append((link, game, background(seat.move, Move(reveal=0))))
        for link, game, move in moves:
            assert move.result().duplicate
            assert (link.lost_replies, host.get_game(game).game.version) == (1, 2)

    @once
    def test_going_away_and_pausing_are_sent_again_after_a_lost_reply(self, connect, link, game):
        client = connect(link.address)
        link.lose_reply(holding="annabel")
        assert client.set_paused(game_id=game, paused=True).game.version == 2
        link.lose_reply(holding="annabel")
        assert client.seat(game, "annabel").go_away().version == 3
        assert link.lost_replies == 2

    @once
    def test_a_reply_lost_after_the_deal_gives_one_game(self, connect, link, host):
        name = secrets.token_hex(8)
        link.lose_reply(holding=name)
        game = connect(link.address).create_game(players=[Seat(player_id=name), *PEOPLE]).game.game_id
        assert link.lost_replies == 1
        assert [each.game_id for each in host.list_games(page_size=1000).games if name in each.player_ids] == [game]

    @once
    def test_a_token_is_asked_for_again_but_not_replaced_again(self, connect, link, server, game):
        client = connect(link.address)
        link.lose_reply(holding="seat1.")
        client.issue_token(game_id=game, player_id="ben")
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


class Watches(Setting):
    @once
    def test_a_whole_game_is_played_through_restarts_of_the_server(self, connects, running, settings, background):
        server = running(Replica(**settings))
        hosts = [connect(self.address(server), timeout=90) for connect in connects]
        host, people = hosts[0], PEOPLE[: len(connects)]
        created = host.create_game(
            players=[*people, BOT], rules=Rules(max_rounds=2), seed="restart", notify_after=AT_ONCE
        )
        game = created.game.game_id
        watches = [background(list, each.watch_game(game_id=game, after_version=0)) for each in hosts]
        result = background(next, iter(host.watch_results()))
        turns = []
        background(lambda: [turns.append(message.turn) for message in host.watch_turns()])

        def play(connect, player, stops):
            seat = connect(self.address(server), created.seat_tokens[player], timeout=90).seat(game)
            choose, moves = random.Random(1).choice, []
            for number, view in enumerate(seat.turns()):
                if number in stops:
                    stops.pop(number)()
                    background(server.start)
                moves.append(choose(view.legal_moves))
                seat.move(moves[-1])
            assert seat.view().phase == Phase.PHASE_FINISHED
            return moves

        # Each person's move meets one of the stops, and their watch meets both.
        stops = [{} for _ in people]
        stops[0][12], stops[-1][5] = server.terminate, server.kill
        players = [person.player_id for person in people]
        plays = [background(play, *each) for each in zip(connects, players, stops, strict=True)]
        moves = [each.result() for each in plays]
        assert not any(stops)
        assert result.result(WAIT_SECONDS).game.phase == Phase.PHASE_FINISHED
        steps = host.get_record(game_id=game).record.steps
        assert [[step.move for step in steps if step.player_id == player] for player in players] == moves
        history = host.list_events(game_id=game, page_size=1000).events
        for updates in watches:
            assert [event for update in updates.result(WAIT_SECONDS) for event in update.events] == list(history)
        wait_until(lambda: turns == list(host.list_turns(page_size=1000).turns))
        assert {turn.player_id for turn in turns} == set(players) and turns[-1].game.round == 2

    def test_a_watch_from_the_present_resumes_with_no_gap_and_no_repeat(
        self, connect, link, server, host, game, background
    ):
        updates = iter(connect(link.address).watch_game(game_id=game))
        next(updates)
        link.cut()
        host.make_move(game, Move(reveal=0), player_id="ben")
        assert [event.version for event in next(updates).events] == [2]
        link.cut()
        coming = background(next, updates)
        wait_until(lambda: link.connections >= 3 and open_watches(server) == 1)
        host.make_move(game, Move(reveal=1), player_id="ben")
        assert [event.version for event in coming.result(WAIT_SECONDS).events] == [3]

    @once
    def test_the_results_resume_with_no_gap_and_no_repeat(self, connect, link, host):
        def end_a_game():
            return host.abort_game(host.create_game(PEOPLE).game.game_id).game.game_id

        first = end_a_game()
        results = iter(connect(link.address).watch_results())
        cursor = next(result.cursor for result in results if result.game.game_id == first)
        link.cut()
        later = {end_a_game(), end_a_game()}
        resumed = list(islice(results, 2))
        assert {result.game.game_id for result in resumed} == later
        assert next(iter(connect(link.address).watch_results(cursor=cursor))) == resumed[0]

    @once
    def test_a_watch_notices_a_dead_connection(self, connects, link, host, game, background):
        """It takes longer than `timeout`, so this also shows that each outage gets the whole of that."""
        clients = [connect(link.address, attempt_timeout=1, timeout=9) for connect in connects]
        watches = [iter(client.watch_game(game_id=game)) for client in clients]
        for watch in watches:
            next(watch)
        for position, fault in enumerate([link.cut, link.go_silent]):
            fault()
            host.make_move(game, Move(reveal=position), player_id="ben")
            for update in [background(next, watch) for watch in watches]:
                assert [event.version for event in update.result().events] == [2 + position]

    @pytest.mark.parametrize("after_version", [None, 2])
    def test_a_watch_of_a_game_that_is_over_shows_the_table_and_ends(self, client, host, game, after_version):
        table = host.abort_game(game).game
        (update,) = client.watch_game(game_id=game, after_version=after_version)
        assert (update.game, list(update.events)) == (table, [])

    def test_a_replaced_token_ends_its_watch_with_the_reason(self, connect, server, host, game):
        updates = iter(connect(self.address(server), host.issue_token(game).token).watch_game(game_id=game))
        next(updates)
        host.issue_token(game, rotate=True)
        with raises(StatusCode.UNAUTHENTICATED, "BAD_CREDENTIAL"):
            next(updates)

    def test_a_watch_that_is_ahead_of_the_store_fails_even_if_it_may_wait_for_ever(self, connect, server, game):
        with raises(StatusCode.OUT_OF_RANGE, "VERSION_AHEAD"):
            list(connect(self.address(server), timeout=math.inf).watch_game(game_id=game, after_version=2))

    def test_leaving_a_watch_or_cancelling_it_hangs_up(self, client, server, game, background):
        for _ in client.watch_game(game_id=game):
            wait_until(lambda: open_watches(server) == 1)
            break
        wait_until(lambda: open_watches(server) == 0)
        watch = client.watch_results()
        results = background(list, watch)
        wait_until(lambda: open_watches(server) == 1)
        watch.cancel()
        results.result(WAIT_SECONDS)
        wait_until(lambda: open_watches(server) == 0)

    def test_closing_a_client_cancels_what_is_under_way(self, client, game, background):
        updates = iter(client.watch_game(game_id=game))
        next(updates)
        coming = background(next, updates)
        client.close()
        with raises(StatusCode.CANCELLED, ""):
            coming.result(WAIT_SECONDS)
        with raises(StatusCode.CANCELLED, ""):
            client.get_game(game_id=game)


class GrpcWatches(Watches):
    @once
    def test_a_watch_notices_a_dead_connection(self, connects, link, host, game, running, background):
        """Also after the server's GOAWAY, when a connection that is alive must be kept. All share one wait."""
        aging = running(aging_replica())
        other_host = running(Client(aging.grpc, API_KEY))
        other_game = other_host.create_game(PEOPLE).game.game_id
        alive, dead = ([running(closing(Line(aging))) for _ in connects] for _ in range(2))
        coming = []
        for connect, line in zip(connects * 2, alive + dead, strict=True):
            watch = iter(connect(line.address, attempt_timeout=2).watch_game(game_id=other_game))
            next(watch)
            coming.append(background(next, watch))
        for line in alive + dead:
            line.grow_old()
        calls = {line: line.calls() for line in alive + dead}
        for line in dead:
            line.go_silent()
        super().test_a_watch_notices_a_dead_connection(connects, link, host, game, background)
        wait_until(lambda: all(line.calls() > calls[line] for line in dead))
        other_host.make_move(other_game, Move(reveal=0), player_id="ben")
        assert {update.result(WAIT_SECONDS).game.version for update in coming} == {2}
        assert all(line.calls() == calls[line] for line in alive)

    @pytest.fixture
    def line(self, server, running):
        return running(closing(Line(server)))

    @pytest.mark.parametrize("fault", [Line.end_reply, Line.reset_reply])
    def test_a_stream_that_a_proxy_breaks_off_is_sent_again(self, connect, line, game, fault, session):
        client = connect(line.address)
        fault(line)
        assert client.seat(game, "ben").move(Move(reveal=0)).duplicate
        fault(line)
        assert next(iter(client.watch_game(game_id=game))).game.version == 2
        assert line.calls() == (3 if session else 4)

    def test_a_watch_that_is_not_answered_gives_up(self, connect, line, game):
        line.go_deaf()
        with raises(StatusCode.DEADLINE_EXCEEDED, ""):
            list(connect(line.address, attempt_timeout=0.3, timeout=0.3).watch_game(game_id=game))
