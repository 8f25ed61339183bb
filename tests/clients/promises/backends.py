"""The promises about feeds, a player's games, the past, sealed deals and read-only keys.

watches.py also follows both feeds through restarts of the server.
"""

import secrets

import pytest
from grpc import StatusCode
from skyjo_client.v1 import BotLevel, Move, Phase, Seat, StackedDeck

from tests.clients.promises.setting import AT_ONCE, BOT, PEOPLE, Setting, first_turn, once, raises
from tests.support.processes import READ_KEY
from tests.support.waiting import wait_until

CUP_SEED = "5f0c9a7e31d84b62a0c7e9f1b3d52846"


def add_a_turn(client):
    """Puts one entry into the feed of turns, and returns its game's id."""
    return client.create_game(players=[PEOPLE[0], BOT], notify_after=AT_ONCE).game.game_id


def entries_after(cursor, list_page, field):
    """Reads a feed to its end, two entries at a time."""
    entries = []
    while True:
        page = list_page(cursor=entries[-1].cursor if entries else cursor, page_size=2)
        assert len(getattr(page, field)) <= 2
        entries += getattr(page, field)
        if not page.has_more:
            return entries


def without_clocks(view):
    for field in "server_time", "deadline":
        view.ClearField(field)
    return view


class Backends(Setting):
    @once
    def test_turns_are_paged_and_share_their_cursors_with_a_watch_that_is_cut(self, connect, link, host):
        client = connect(link.address)
        games = {add_a_turn(client) for _ in range(3)}
        wait_until(lambda: games <= {turn.game.game_id for turn in host.list_turns(page_size=1000).turns})
        turns = entries_after("", client.list_turns, "turns")
        assert turns == list(host.list_turns(page_size=1000).turns)
        watch = iter(client.watch_turns(cursor=turns[-2].cursor))
        assert next(watch).turn == turns[-1]
        link.cut()
        game = add_a_turn(host)
        last = next(watch).turn
        assert (last.game.game_id, last.player_id) == (game, "annabel")
        assert entries_after(turns[-1].cursor, client.list_turns, "turns") == [last]
        assert entries_after(last.cursor, client.list_turns, "turns") == []

    @once
    def test_results_are_paged_and_share_their_cursors_with_the_watch(self, client, host):
        games = {host.abort_game(host.create_game(PEOPLE).game.game_id).game.game_id for _ in range(3)}
        wait_until(lambda: games <= {result.game.game_id for result in host.list_results(page_size=1000).results})
        results = entries_after("", client.list_results, "results")
        assert results == list(host.list_results(page_size=1000).results)
        watched = next(iter(client.watch_results(cursor=results[-2].cursor)))
        assert watched.game == results[-1].game
        assert entries_after(watched.cursor, client.list_results, "results") == []

    @once
    def test_a_cursor_that_is_none_of_the_servers_is_refused_for_good(self, client):
        for read in client.list_results, client.list_turns, lambda **request: list(client.watch_turns(**request)):
            with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD") as caught:
                read(cursor="not a cursor")
            assert caught.value.metadata == {"field": "cursor"}

    @once
    def test_a_players_games_include_those_that_are_over_or_left_only_on_request(self, client, host, game):
        name = f"Zoë +&=/?#%20 {secrets.token_hex(4)}"
        left, over, *playing = (host.create_game([Seat(player_id=name), *PEOPLE]).game.game_id for _ in range(4))
        host.leave_game(left, player_id=name)
        host.abort_game(over)
        for asked, games in ({}, playing), ({"include_ended": True}, [left, over, *playing]):
            pages = [client.list_games(player_id=name, page_size=1, **asked)]
            while token := pages[-1].next_page_token:
                pages.append(client.list_games(player_id=name, page_size=1, page_token=token, **asked))
            assert sorted(each.game_id for page in pages for each in page.games) == sorted(games)

    def test_the_past_is_what_the_player_saw_and_was_advised(self, client, host, game):
        asked = {"game_id": game, "player_id": "ben"}
        seat, level = client.seat(game, "ben"), BotLevel.BOT_LEVEL_NORMAL
        view, hint = seat.view(), seat.suggest(level=level).move
        for position in 0, 1:
            host.make_move(game, Move(reveal=position), player_id="ben")
        assert client.get_game(**asked, at_version=1).game == without_clocks(view)
        advice = client.suggest_move(**asked, level=level, at_version=1)
        assert advice.version == 1 and advice.move in view.legal_moves
        assert (seat.view(at_version=1), seat.suggest(level=level, at_version=1).move) == (view, hint)

    @pytest.mark.parametrize(
        ("version", "status", "reason"),
        [(0, StatusCode.INVALID_ARGUMENT, "INVALID_FIELD"), (2, StatusCode.OUT_OF_RANGE, "VERSION_AHEAD")],
    )
    def test_a_version_that_the_game_has_not_had_is_not_the_present(self, client, game, version, status, reason):
        seat = client.seat(game, "ben")
        for call in client.get_game, client.suggest_move:
            with raises(status, reason):
                call(game_id=game, player_id="ben", at_version=version)
        for call in seat.view, seat.suggest:
            with raises(status, reason):
                call(at_version=version)

    def test_a_view_of_the_past_is_not_what_a_move_was_chosen_from(self, client, host):
        game, player, _ = first_turn(host)
        seat = client.seat(game, player)
        seat.view()
        seat.view(at_version=1)
        assert seat.move(Move(draw={})).game.version == 6
        host.make_move(game, Move(keep_drawn=0), player_id=player)
        other = host.get_game(game).game.current_player_id
        host.make_move(game, Move(take_discard=0), player_id=other)
        assert seat.view(at_version=8).legal_moves
        with raises(StatusCode.ABORTED, "STALE_VERSION"):
            seat.move(Move(draw={}))

    def test_a_view_of_the_past_does_not_make_turns_skip_a_view(self, client, host, game):
        seat = client.seat(game, "annabel")
        turns, updates = iter(seat.turns()), iter(client.watch_game(game_id=game))
        assert next(turns).version == next(updates).game.version == 1
        for position in 0, 1:
            host.make_move(game, Move(reveal=position), player_id="ben")
            next(updates)  # so that `turns` gets the two moves in two messages
        seat.view(at_version=3)
        assert next(turns).version == 2

    @once
    def test_a_sealed_deal_is_kept_from_a_seat_and_not_from_the_host(self, connect, client, server):
        decks = [StackedDeck(cards=[7])]
        created = client.create_game(players=PEOPLE, seed=CUP_SEED, decks=decks, labels={"cup": "1"}, seal_deal=True)
        game = created.game.game_id
        client.abort_game(game_id=game)
        player = connect(self.address(server), created.seat_tokens["ben"])
        view = player.seat(game).view()
        assert (view.phase, view.outcome.seed) == (Phase.PHASE_ABORTED, "")
        sealed, whole = (each.get_record(game_id=game).record for each in (player, client))
        assert (sealed.outcome.seed, list(sealed.decks), dict(sealed.labels)) == ("", [], {})
        assert (whole.outcome.seed, list(whole.decks), dict(whole.labels)) == (CUP_SEED, decks, {"cup": "1"})
        assert client.get_record(game_id=game, player_id="ben").record == sealed

    @once
    def test_a_game_is_a_duplicate_if_the_client_itself_repeats_it(self, connect, link):
        client = connect(link.address)
        link.lose_reply(holding="annabel")
        assert (client.create_game(players=PEOPLE).duplicate, link.lost_replies) == (True, 1)

    def test_a_read_only_key_looks_and_changes_nothing(self, connect, server, host, game):
        reader = connect(self.address(server), READ_KEY)
        seat = reader.seat(game, "ben")
        assert seat.view().viewer_id == next(iter(seat.watch())).game.viewer_id == "ben"
        assert game in [each.game_id for each in reader.list_games(player_id="ben", page_size=1000).games]
        waiting = add_a_turn(host)
        wait_until(lambda: waiting in [turn.game.game_id for turn in host.list_turns(page_size=1000).turns])
        assert any(message.turn.game.game_id == waiting for message in reader.watch_turns())
        with raises(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED"):
            reader.create_game(players=PEOPLE)
        with raises(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED"):
            seat.move(Move(reveal=0))
        with raises(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED"):
            reader.issue_token(game_id=game, player_id="ben")
        assert seat.view().version == 1
