"""The promises about single calls: what they carry, and how they are refused."""

import re
import secrets
from functools import partial

import pytest
from grpc import StatusCode
from skyjo_client.v1 import BotLevel, GameSummary, ListGamesResponse, Move, OnLeave, Phase, Rules, Seat
from skyjo_client.v1.game_service_pb2 import DESCRIPTOR

from tests.clients.promises.setting import AT_ONCE, HOUR, PEOPLE, Setting, grpc_server, metric, once, raises

# The fields that the Python client does not let a caller leave out.
REQUIRED = {
    "game_id": "any",
    "player_id": "ben",
    "players": PEOPLE,
    "move": Move(reveal=0),
    "away": True,
    "paused": True,
    "time": HOUR,
}


class Calls(Setting):
    @once
    def test_every_rpc_has_a_method_that_reaches_it(self, connect, server):
        client = connect(self.address(server), None)
        for rpc in DESCRIPTOR.services_by_name["GameService"].methods:
            method = getattr(client, re.sub(r"\B([A-Z])", r"_\1", rpc.name).lower())
            request = {name: value for name, value in REQUIRED.items() if name in rpc.input_type.fields_by_name}
            refusals = partial(metric, server, "skyjo_calls_total", method=rpc.name, reason="BAD_CREDENTIAL")
            before = refusals()
            with raises(StatusCode.UNAUTHENTICATED, "BAD_CREDENTIAL"):
                next(iter(method(**request)))  # A watch makes its call only when it is read.
            assert refusals() == before + 1, rpc.name

    def test_a_host_takes_a_game_from_its_deal_to_its_deletion(self, client):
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

    @once
    def test_the_rules_of_clocks_arrive_also_where_they_are_zero(self, client):
        given = {"time_bank": AT_ONCE, "time_increment": HOUR, "max_stand_in_turns": 0, "disconnect_grace": HOUR}
        rules = Rules(turn_timeout=HOUR, on_leave=OnLeave.ON_LEAVE_FORFEIT, **given)
        table = client.create_game(players=PEOPLE, rules=rules).game
        for name in given:
            assert table.rules.HasField(name) and getattr(table.rules, name) == getattr(rules, name), name
        assert table.players[1].HasField("time_bank") and table.players[1].deadline == table.deadline

    def test_a_players_id_arrives_as_it_is(self, client):
        name = "Zoë +&=/?#%20 🂡"
        game = client.create_game(players=[Seat(player_id=name), *PEOPLE]).game.game_id
        assert client.seat(game, name).view().viewer_id == name

    def test_an_error_has_status_reason_message_and_metadata(self, client, game):
        with raises(StatusCode.OUT_OF_RANGE, "VERSION_AHEAD") as caught:
            client.make_move(game_id=game, player_id="ben", move=Move(reveal=0), seen_version=7)
        assert caught.value.metadata == {"version": "1"}
        assert caught.value.message.startswith("seen_version is 7, but")

    @pytest.mark.parametrize("game_id", ["", "..", "a/events", "a:watch"])
    def test_an_id_that_no_game_can_have_is_refused(self, client, game_id):
        with raises(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD") as caught:
            client.get_game(game_id=game_id)
        assert caught.value.metadata == {"field": "game_id"}
        assert re.search("game_id|gameId", caught.value.message)

    def test_a_client_carries_its_credential(self, connect, server, host, game):
        token = host.issue_token(game, player_id="ben").token
        ben = connect(self.address(server), f"{token}\r\n")
        assert ben.seat(game).view().viewer_id == "ben"
        with raises(StatusCode.PERMISSION_DENIED, "NOT_ALLOWED"):
            ben.seat(game, "annabel").view()
        assert ben.seat(game).leave().players[1].forfeited
        with raises(StatusCode.UNAUTHENTICATED, "BAD_CREDENTIAL"):
            connect(self.address(server), None).get_game(game_id=game)
        with pytest.raises(ValueError, match=r"(not|must be) printable ASCII"):
            connect(self.address(server), "two\nlines")

    def test_the_callers_own_ids_are_kept(self, client):
        game = secrets.token_hex(8)
        creations = [client.create_game(players=PEOPLE, rules=Rules(time_bank=HOUR), game_id=game) for _ in range(2)]
        assert [(each.game.game_id, each.duplicate) for each in creations] == [(game, False), (game, True)]
        move = {"game_id": game, "player_id": "ben", "move": Move(reveal=0), "request_id": "first"}
        assert [client.make_move(**move).duplicate for _ in range(2)] == [False, True]
        gift = {"game_id": game, "player_id": "ben", "time": HOUR, "request_id": "first"}
        assert [client.add_time(**gift).duplicate for _ in range(2)] == [False, True]


class GrpcCalls(Calls):
    @once
    def test_an_answer_may_be_larger_than_grpcs_default_of_4_mib(self, connect, running):
        """A real server sends that much only for the record of a game that takes long to play."""
        page = ListGamesResponse(games=[GameSummary(game_id="x" * (1 << 20))] * 5)
        assert connect(running(grpc_server(ListGames=[page]))).list_games() == page
