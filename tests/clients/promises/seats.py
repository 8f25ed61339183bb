"""The promises about a seat's handle: its moves, its turns and its hints."""

from grpc import StatusCode
from skyjo_client.v1 import BotLevel, Clearing, Move, Phase, RowCleared, Rules, StackedDeck

from tests.clients.promises.setting import BOT, PEOPLE, Setting, first_turn, once, raises


class Seats(Setting):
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

    def test_a_move_carries_the_version_that_was_seen_and_no_later_one(self, client, host, game):
        for seat in client.seat(game, "annabel"), client.seat(game, "ben"):
            seat.move(Move(reveal=0))
            seat.move(Move(reveal=1))
        player = host.get_game(game).game.current_player_id
        seat = client.seat(game, player)
        updates = iter(seat.watch())
        next(updates)
        host.make_move(game, Move(draw={}), player_id=player)  # the watch gets this, but the user does not take it
        with raises(StatusCode.ABORTED, "STALE_VERSION") as caught:
            seat.move(Move(keep_drawn=0))
        assert caught.value.metadata["version"] == "6"
        next(updates)
        assert seat.move(Move(keep_drawn=0)).game.version == 7

    def test_a_view_and_the_answer_to_a_move_count_as_seen(self, client, host):
        game, player, _ = first_turn(host)
        seat = client.seat(game, player)
        seat.view()
        host.make_move(game, Move(take_discard=0), player_id=player)
        host.make_move(game, Move(take_discard=0), player_id=host.get_game(game).game.current_player_id)
        with raises(StatusCode.ABORTED, "STALE_VERSION"):
            seat.move(Move(draw={}))
        seat.view()
        holding = seat.move(Move(draw={})).game
        assert seat.move(holding.legal_moves[0]).game.version == 9

    def test_turns_skips_the_views_from_before_the_seats_last_move(self, client, host, game):
        seat = client.seat(game, "annabel")
        turns = iter(seat.turns())
        assert next(turns).version == 1
        host.make_move(game, Move(reveal=0), player_id="ben")
        host.make_move(game, Move(reveal=1), player_id="ben")
        seat.move(Move(reveal=0))
        assert next(turns).version == 4

    @once
    def test_a_seats_token_gets_a_hint_that_it_can_play(self, connect, server, host):
        created = host.create_game(PEOPLE, rules=Rules(hints=True))
        seat = connect(self.address(server), created.seat_tokens["ben"]).seat(created.game.game_id)
        assert seat.move(seat.suggest(level=BotLevel.BOT_LEVEL_NORMAL).move).game.version == 2


class SeatVersions(Setting):
    """For the clients whose seats take a `seen_version`, and tell which version a hint is for: not Go and Java."""

    def test_a_move_may_name_the_version_that_it_was_chosen_from(self, client, game):
        with raises(StatusCode.OUT_OF_RANGE, "VERSION_AHEAD") as caught:
            client.seat(game, "ben").move(Move(reveal=0), seen_version=7)
        assert caught.value.message.startswith("seen_version is 7, but")

    @once
    def test_a_hint_names_its_version(self, client, host, game):
        for position in 0, 1:
            host.make_move(game, Move(reveal=position), player_id="ben")
        assert client.seat(game, "ben").suggest(at_version=2).version == 2
