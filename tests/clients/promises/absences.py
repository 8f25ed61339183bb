"""The promises about players who are away or not connected, pauses and outages."""

from datetime import timedelta
from itertools import product

from grpc import StatusCode
from skyjo_client.v1 import LeaveReason, Move, OnLeave, OnMaxTimeouts, Phase, Rules

from tests.clients.link import Link
from tests.clients.promises.setting import BOT, HOUR, PEOPLE, Setting, first_turn, once, raises
from tests.support.processes import Replica
from tests.support.waiting import WAIT_SECONDS, wait_until


class Absences(Setting):
    def test_removing_a_player_can_end_the_game_and_its_turns(self, client):
        game = client.create_game(players=PEOPLE, rules=Rules(on_leave=OnLeave.ON_LEAVE_FORFEIT)).game.game_id
        seat = client.seat(game, "annabel")
        seat.move(Move(reveal=0))  # Nobody wins by forfeit without a move.
        turns = iter(seat.turns())
        next(turns)
        table = client.leave_game(game_id=game, player_id="ben", remove=True).game
        assert table.players[1].leave_reason == LeaveReason.LEAVE_REASON_REMOVED
        assert (table.outcome.winner_ids, list(turns)) == (["annabel"], [])

    def test_the_move_after_coming_back_is_not_stale(self, client, host):
        game, player, other = first_turn(host)
        seat = client.seat(game, player)
        seat.view()
        host.make_move(game, Move(draw={}), player_id=player)
        host.set_away(game, True, player_id=other)  # with everyone away, no bot moves
        host.set_away(game, True, player_id=player)
        assert seat.move(seat.come_back().legal_moves[0]).events[0].version == 10

    def test_turns_offers_a_move_again_after_a_pause(self, client, host, game):
        seat = client.seat(game, "annabel")
        turns = iter(seat.turns())
        move = next(turns).legal_moves[0]
        host.set_paused(game, True)
        with raises(StatusCode.FAILED_PRECONDITION, "GAME_PAUSED"):
            seat.move(move)
        host.set_paused(game, False)
        assert next(turns).version == 3
        assert seat.move(move).game.version == 4

    def test_turns_goes_on_when_a_player_who_timed_out_comes_back(self, client, host):
        rules = Rules(
            opening_timeout=timedelta(seconds=2), max_timeouts=1, on_max_timeouts=OnMaxTimeouts.ON_MAX_TIMEOUTS_AWAY
        )
        game = client.create_game(players=[PEOPLE[0], BOT], rules=rules).game.game_id
        seat = client.seat(game, "annabel")
        turns = iter(seat.turns())
        move = next(turns).legal_moves[0]
        wait_until(lambda: host.get_game(game).game.players[0].away)
        with raises(StatusCode.FAILED_PRECONDITION, "SEAT_IS_BOT"):
            seat.move(move)
        returned = seat.come_back()
        view = next(turns)
        assert view.version >= returned.version
        assert seat.move(view.legal_moves[0]).game.phase == Phase.PHASE_HOLDING

    def test_turns_skips_the_views_from_before_the_seat_went_away(self, client, host, game):
        seat = client.seat(game, "annabel")
        turns = iter(seat.turns())
        next(turns)
        host.make_move(game, Move(reveal=0), player_id="ben")
        host.set_paused(game, True)  # or the bot would move
        seat.go_away()
        host.set_away(game, False, player_id="annabel")
        host.set_paused(game, False)
        assert next(turns).version == 6

    @once
    def test_turns_plays_on_after_a_disconnect(self, connects, server, host, running, background):
        def play(connect, link, is_new_loop):
            game, player, other = first_turn(host, Rules(disconnect_grace=timedelta(seconds=1)))
            seat = connect(link.address).seat(game, player)

            def shown():
                return next(each for each in host.get_game(game).game.players if each.player_id == player)

            turns = iter(seat.turns())
            move = next(turns).legal_moves[0]
            link.cut()  # The watch stays closed until it is read again.
            wait_until(lambda: shown().stand_in_turns == 1)
            with raises(StatusCode.FAILED_PRECONDITION, "SEAT_IS_BOT"):
                seat.move(move)
            turns = iter(seat.turns()) if is_new_loop else turns
            coming = background(next, turns)
            wait_until(lambda: not shown().away)
            version = host.make_move(game, Move(take_discard=0), player_id=other).game.version
            assert coming.result(WAIT_SECONDS).version == version
            assert seat.move(Move(draw={})).game.version == version + 1

        cases = product(connects, [False, True])
        for each in [background(play, connect, running(Link(self.address(server))), new) for connect, new in cases]:
            each.result()

    def test_added_time_neither_repeats_a_decision_nor_makes_its_move_stale(self, client, host, background):
        game, player, other = first_turn(host, Rules(time_bank=HOUR))
        seat = client.seat(game, player)
        turns, updates = iter(seat.turns()), iter(client.watch_game(game_id=game))
        assert next(turns).version == next(updates).game.version == 5
        coming = background(next, turns)  # as in a program that reads on while a person chooses
        for each in player, other:
            host.add_time(game, HOUR, player_id=each)
            (event,) = next(updates).events
            assert (event.player_id, event.time_added.time.ToTimedelta()) == (each, HOUR)
        assert seat.move(Move(draw={})).game.version == coming.result(WAIT_SECONDS).version == 8

    def test_turns_does_not_repeat_a_decision_for_presence_or_for_who_else_is_away(self, client, host):
        game, player, other = first_turn(host, Rules(presence=True))
        seat = client.seat(game, player)
        turns = iter(seat.turns())
        next(turns)
        updates = iter(host.seat(game, other).watch())
        next(update for update in updates if len(update.presence.connected_ids) == 2)
        for away in True, False:
            host.set_away(game, away, player_id=other)
            next(updates)
        host.make_move(game, Move(draw={}), player_id=player)
        assert next(turns).phase == Phase.PHASE_HOLDING

    def test_turns_offers_a_decision_whose_first_view_it_skipped(self, client, host):
        game, player, other = first_turn(host)
        seat = client.seat(game, player)
        turns = iter(seat.turns())
        next(turns)
        seat.move(Move(draw={}))
        host.set_away(game, True, player_id=other)
        assert seat.view() == next(turns)

    def test_a_watch_tells_of_presence_also_if_it_changed_during_a_break(self, connect, link, host):
        game = host.create_game(PEOPLE, rules=Rules(presence=True)).game.game_id
        updates = iter(connect(link.address).seat(game, "annabel").watch())
        assert next(updates).presence.connected_ids == ["annabel"]
        ben = iter(host.seat(game, "ben").watch())
        next(ben)
        update = next(updates)
        assert (update.game.version, list(update.events), update.presence.connected_ids) == (1, [], ["annabel", "ben"])
        link.go_silent()
        ben.close()
        wait_until(lambda: host.get_game(game).presence.connected_ids == ["annabel"])
        link.cut()
        update = next(updates)
        assert (update.game.version, list(update.events), update.presence.connected_ids) == (1, [], ["annabel"])

    @once
    def test_a_resumed_watch_tells_of_the_deadlines_that_an_outage_put_off(self, connects, running, settings):
        server = running(Replica(**settings))
        client, *_ = clients = [connect(self.address(server), timeout=90) for connect in connects]
        game = client.create_game(players=PEOPLE, rules=Rules(time_bank=HOUR)).game.game_id
        watches = [iter(each.watch_game(game_id=game)) for each in clients]
        tables = [next(watch).game for watch in watches]
        server.kill()
        server.start()
        for table, update in zip(tables, map(next, watches), strict=True):
            assert (update.game.version, list(update.events)) == (1, [])
            assert update.game.deadline.ToDatetime() > table.deadline.ToDatetime()
            assert update.game.players[0].deadline == update.game.deadline
