"""The promises about watches: how they resume, and how they end."""

import math
import random
from contextlib import closing
from itertools import islice

import pytest
from grpc import StatusCode
from skyjo_client import Client
from skyjo_client.v1 import GameView, Move, Phase, Player, Rules, WatchGameResponse

from tests.clients.link import Link
from tests.clients.promises.setting import AT_ONCE, BOT, PEOPLE, Setting, grpc_server, once, open_watches, raises
from tests.clients.remote_control import Line, aging_replica
from tests.support.processes import API_KEY, Replica
from tests.support.waiting import WAIT_SECONDS, wait_until


def end_a_game(host):
    return host.abort_game(host.create_game(PEOPLE).game.game_id).game.game_id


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
        seat_watches = [iter(each.seat(game, "annabel").watch()) for each in hosts]
        seat_watches = [(next(watch).game.version, background(list, watch)) for watch in seat_watches]
        aborted = host.abort_game(game_id=host.create_game(players=PEOPLE).game.game_id).game.game_id
        results = iter(host.watch_results())
        assert next(results).game.game_id == aborted
        result = background(next, results)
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
        ended = result.result(WAIT_SECONDS).game
        assert (ended.game_id, ended.phase) == (game, Phase.PHASE_FINISHED)
        steps = host.get_record(game_id=game).record.steps
        assert [[step.move for step in steps if step.player_id == player] for player in players] == moves
        history = host.list_events(game_id=game, page_size=1000).events
        for updates in watches:
            assert [event for update in updates.result(WAIT_SECONDS) for event in update.events] == list(history)
        for start, updates in seat_watches:
            seen = host.list_events(game_id=game, player_id="annabel", after_version=start, page_size=1000).events
            assert [event for update in updates.result(WAIT_SECONDS) for event in update.events] == list(seen)
            assert updates.result()[-1].game.phase == Phase.PHASE_FINISHED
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
        link.cut()
        host.abort_game(game)
        assert [update.game.version for update in updates] == [4]

    @once
    def test_the_results_resume_with_no_gap_and_no_repeat(self, connect, link, host):
        first = end_a_game(host)
        results = iter(connect(link.address).watch_results())
        cursor = next(result.cursor for result in results if result.game.game_id == first)
        link.cut()
        later = {end_a_game(host), end_a_game(host)}
        resumed = list(islice(results, 2))
        assert {result.game.game_id for result in resumed} == later
        assert next(iter(connect(link.address).watch_results(cursor=cursor))) == resumed[0]

    @once
    def test_a_watch_notices_a_dead_connection(self, connects, link, server, host, game, running, background):
        """It takes longer than `timeout`, so this also shows that each outage gets the whole of that.

        So does the first outage of a watch that has been quiet for all that time.
        """
        last = end_a_game(host)
        cursor = next(result.cursor for result in host.watch_results() if result.game.game_id == last)
        quiet_link = running(Link(self.address(server)))
        quiet = background(next, iter(connects[0](quiet_link.address, timeout=9).watch_results(cursor=cursor)))
        clients = [connect(link.address, attempt_timeout=1, timeout=9) for connect in connects]
        watches = [iter(client.watch_game(game_id=game)) for client in clients]
        for watch in watches:
            next(watch)
        for position, fault in enumerate([link.cut, link.go_silent]):
            fault()
            host.make_move(game, Move(reveal=position), player_id="ben")
            for update in [background(next, watch) for watch in watches]:
                assert [event.version for event in update.result().events] == [2 + position]
        quiet_link.cut()
        assert end_a_game(host) == quiet.result(WAIT_SECONDS).game.game_id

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

    def test_turns_fails_with_the_error_of_its_watch(self, client):
        with raises(StatusCode.NOT_FOUND, "GAME_NOT_FOUND"):
            list(client.seat("missing", "ben").turns())

    @once
    def test_a_watch_that_is_always_refused_gives_up(self, connects, server, host, game, background):
        """The server has room for one spectator, and asks for a pause of 5 s. So each watch is refused twice."""
        token = host.issue_token(game).token
        first, *others = (connect(self.address(server), token, timeout=8) for connect in [connects[0], *connects])
        admitted = iter(first.watch_game(game_id=game))
        next(admitted)
        for refused in [background(list, client.watch_game(game_id=game)) for client in others]:
            with raises(StatusCode.RESOURCE_EXHAUSTED, "RATE_LIMITED") as caught:
                refused.result(WAIT_SECONDS)
            assert caught.value.retry_after > 0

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

    def test_closing_a_client_cancels_what_is_under_way(self, connect, server, game, background):
        client = connect(self.address(server), timeout=math.inf)
        updates, unread = (iter(client.watch_game(game_id=game)) for _ in range(2))
        next(updates)
        next(unread)
        coming = background(next, updates)
        client.close()
        with raises(self.status_after_close, ""):
            coming.result(WAIT_SECONDS)
        with raises(self.status_after_close, ""):
            next(unread)
        with raises(self.status_after_close, ""):
            client.get_game(game_id=game)


class GrpcWatches(Watches):
    @once
    def test_a_watch_notices_a_dead_connection(self, connects, link, server, host, game, running, background):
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
        super().test_a_watch_notices_a_dead_connection(connects, link, server, host, game, running, background)
        wait_until(lambda: all(line.calls() > calls[line] for line in dead))
        other_host.make_move(other_game, Move(reveal=0), player_id="ben")
        assert {update.result(WAIT_SECONDS).game.version for update in coming} == {2}
        assert all(line.calls() == calls[line] for line in alive)

    @once
    def test_a_watch_tells_of_any_one_deadline_that_is_put_off(self, connect, running):
        """A real server sends that only after an outage that began between two deadlines."""
        later = {"seconds": 1}
        players = [Player(), Player(deadline=later), Player(deadline=later, return_deadline=later)]
        tables = [*(GameView(version=1, players=[player]) for player in players), GameView(version=2, outcome={})]
        address = running(grpc_server(WatchGame=[WatchGameResponse(game=table) for table in tables]))
        assert [update.game for update in connect(address).watch_game(game_id="any")] == tables

    def test_a_watch_that_is_not_answered_gives_up(self, connect, line, game):
        line.go_deaf()
        with raises(StatusCode.DEADLINE_EXCEEDED, ""):
            list(connect(line.address, attempt_timeout=0.3, timeout=0.3).watch_game(game_id=game))
