"""The code of docs/recipes.md, taken from the page and run against a real server."""

import re
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import ExitStack, closing
from datetime import timedelta
from functools import partial
from itertools import product
from types import ModuleType

import pytest
from google.protobuf.json_format import MessageToJson
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, EndReason, LeaveReason, Move, Rules, Seat, StackedDeck
from standardwebhooks import WebhookVerificationError

from tests.model.golden.loading import load as load_golden
from tests.support.docs import ROOT, run_page
from tests.support.processes import API_KEY, Replica, environment
from tests.support.waiting import WAIT_SECONDS, wait_until
from tests.support.webhook_receiver import Receiver

PAGE = "docs/recipes.md"
READ_KEY = "a-key-that-only-looks-at-games"
HOUR = timedelta(hours=1)
DRAW = Move(draw=Move.Draw())


def code_under(heading):
    sections = re.split(r"(?m)^##? ", (ROOT / PAGE).read_text(encoding="utf-8"))
    (section,) = (each for each in sections if each.startswith(f"{heading}\n"))
    return "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```$", section))


@pytest.fixture(scope="module")
def server():
    with Replica(store="memory://", read_keys=READ_KEY) as replica:
        yield replica


@pytest.fixture
def recipe(server, monkeypatch):
    """`recipe(heading)` is a module of the page's first block and that section's. Its games go with the test."""

    def load(*headings, server=server):
        monkeypatch.setenv("SKYJO_SERVER", server.grpc)
        module = ModuleType("recipe")
        for heading in "Recipes for a platform", *headings:
            exec(compile(code_under(heading), heading, "exec"), vars(module))
        clients.enter_context(module.host)
        return module

    monkeypatch.setenv("SKYJO_API_KEY", API_KEY)
    with ExitStack() as clients:
        yield load
    with Client(server.grpc, API_KEY) as host:
        for game in host.list_games(page_size=1000).games:
            host.delete_game(game.game_id)


def view_with(server, game_id, token):
    with Client(server.grpc, token) as client:
        return client.seat(game_id).view()


def open_cards(host, game_id, *player_ids):
    """Returns the table after their reveals."""
    for player_id in player_ids:
        for position in 0, 1:
            view = host.make_move(game_id, Move(reveal=position), player_id=player_id).game
    return view


def result_of(host, game_id):
    return next(result.game for result in host.watch_results() if result.game.game_id == game_id)


def test_a_ranked_queue_pairs_players_and_counts_a_quitters_loss_once(recipe, server):
    page = recipe("A ranked queue")
    assert page.join_queue("ana") is page.join_queue("ana") is None
    duel = page.join_queue("ben")
    assert page.join_queue("cleo") is None
    aborted, friendly = page.join_queue("dev"), page.host.create_game(["ana", "ben"])
    assert (set(duel.seat_tokens), set(aborted.seat_tokens)) == ({"ana", "ben"}, {"cleo", "dev"})
    assert duel.game.deadline.seconds - duel.game.server_time.seconds == 30

    stacked = page.host.create_game(["ana", "ben"], rules=page.RANKED, labels={"queue": "ranked"}, seed="known")
    for created in duel, stacked:
        open_cards(page.host, created.game.game_id, "ana", "ben")
        with Client(server.grpc, created.seat_tokens["ana"]) as ana:
            ana.seat(created.game.game_id).leave()
    for created in aborted, friendly:
        page.host.delete_game(created.game.game_id)
    for created in duel, duel, aborted, friendly, stacked:
        page.count_result(result_of(page.host, created.game.game_id))
    assert list(page.winners.values()) == [["ben"], []]
    assert not page.barred_until


def ranked_duel(page):
    page.join_queue("ana")
    return page.join_queue("ben").game.game_id


@pytest.mark.parametrize(("has_opened", "winners"), [(False, []), (True, ["ben"])])
def test_a_bot_cannot_win_a_ranked_game_for_a_player_who_is_away(recipe, has_opened, winners):
    page = recipe("A ranked queue")
    game_id = ranked_duel(page)
    if has_opened:
        open_cards(page.host, game_id, "ana")
    page.host.set_away(game_id, True, player_id="ana")
    ben = page.host.seat(game_id, "ben")
    for view in ben.turns():
        ben.move(view.legal_moves[0])

    result = result_of(page.host, game_id)
    page.count_result(result)
    last = result.outcome.standings[1]
    assert (last.player_id, last.rank, last.stand_in_turns) == ("ana", 2, 1)
    assert last.leave_reason == LeaveReason.LEAVE_REASON_AWAY
    assert list(page.winners.values()) == [winners]
    assert list(page.barred_until) == ([] if has_opened else ["ana"])


@pytest.mark.parametrize("movers", [[], ["ana"], ["ben"]])
def test_quitting_a_ranked_game_before_both_have_moved_gives_no_win_and_bars_the_quitter(recipe, movers):
    page = recipe("A ranked queue")
    game_id = ranked_duel(page)
    for player_id in movers:
        open_cards(page.host, game_id, player_id)
    page.host.leave_game(game_id, player_id="ana")
    page.count_result(result_of(page.host, game_id))
    assert list(page.winners.values()) == [[]]
    with pytest.raises(PermissionError, match="dodged"):
        page.join_queue("ana")
    assert page.join_queue("ben") is None


def test_a_ranked_player_who_stalls_loses_and_going_away_gives_them_no_time(recipe):
    page = recipe("A ranked queue")
    host, game_id = page.host, ranked_duel(page)
    before = open_cards(host, game_id, "ana", "ben")
    staller, other = sorted(["ana", "ben"], key=lambda player_id: player_id != before.current_player_id)
    wait_until(lambda: host.get_game(game_id).game.server_time.seconds > before.server_time.seconds + 1)
    for player_id, away in (other, True), (staller, True), (staller, False):
        after = host.set_away(game_id, away, player_id=player_id).game
    assert after.deadline.ToDatetime() - after.server_time.ToDatetime() < timedelta(seconds=199)

    page.RANKED.turn_timeout.FromMilliseconds(100)
    page.RANKED.time_bank.FromMilliseconds(100)
    game_id = ranked_duel(page)
    starter = open_cards(host, game_id, "ana", "ben").current_player_id
    page.count_result(result_of(host, game_id))
    assert list(page.winners.values()) == [list({"ana", "ben"} - {starter})]


def test_a_private_table_is_dealt_once_and_only_to_those_with_its_code(recipe, server):
    page = recipe("A private table with a join code")
    code = page.open_table("ana", 3)
    assert page.join_table(code, "ben") is page.join_table(code, "ana") is None
    assert not page.host.list_games().games

    views = [view_with(server, *page.join_table(code, player_id)) for player_id in ("cleo", "ana", "ben")]
    assert [view.viewer_id for view in views] == ["cleo", "ana", "ben"]
    (game,) = page.host.list_games().games
    assert {view.game_id for view in views} == {game.game_id}
    with pytest.raises(LookupError, match="full"):
        page.join_table(code, "dev")
    with pytest.raises(LookupError):
        page.join_table("no such code", "ana")


@pytest.mark.parametrize("options", [{}, {"notify_after": timedelta(0)}, {"notify_after": HOUR, "seal_deal": True}])
def test_a_rematch_has_the_same_set_up_and_is_dealt_once(recipe, options):
    page = recipe("A rematch")
    seats = [Seat(player_id="ana", display_name="Ana"), "ben", Seat(player_id="bot", bot=BotLevel.BOT_LEVEL_EASY)]
    rules = Rules(target_score=50, time_bank={"seconds": 600}, max_stand_in_turns=3)
    first = page.host.create_game(seats, rules=rules, labels={"club": "north"}, seed="ab" * 16, **options).game
    with pytest.raises(SkyjoError) as too_early:
        page.rematch(first.game_id)
    assert too_early.value.reason == "GAME_NOT_OVER"
    for player_id in "ana", "ben":
        page.host.leave_game(first.game_id, player_id=player_id)

    second, again = page.rematch(first.game_id), page.rematch(first.game_id)
    assert [game.game_id for game in page.host.list_games().games] == [second.game.game_id]
    assert set(second.seat_tokens) == {"ana", "ben"} and again.seat_tokens == second.seat_tokens
    assert second.game.seed_commitment != first.seed_commitment
    page.host.abort_game(second.game.game_id)
    assert set_up_of(page.host, second.game.game_id) == set_up_of(page.host, first.game_id)


def set_up_of(host, game_id):
    record = host.get_record(game_id).record
    names = "players", "rules", "labels", "notify_after", "seal_deal"
    return {field.name: value for field, value in record.ListFields() if field.name in names}


@pytest.mark.parametrize("stored_format", [1, 2])
def test_a_game_of_an_earlier_release_gets_a_rematch(recipe, running, tmp_path, stored_format):
    store = f"sqlite:///{tmp_path}/old.db"
    load_golden(stored_format, store, None, None)
    with closing(sqlite3.connect(tmp_path / "old.db")) as db, db:
        db.execute("UPDATE games SET expires_at = expires_at * 2")  # They would have expired a week after the release.
    page = recipe("A rematch", server=running(Replica(store=store)))
    for game_id in "finished", "aborted":
        expected = set_up_of(page.host, game_id)
        assert not expected["rules"].HasField("max_stand_in_turns")
        expected["rules"].max_stand_in_turns = 0
        game = page.rematch(game_id).game
        assert page.rematch(game_id).duplicate
        assert open_cards(page.host, game.game_id, game.players[0].player_id).version > 2
        page.host.abort_game(game.game_id)
        assert set_up_of(page.host, game.game_id) == expected


def test_correspondence_play_pushes_each_turn_once_though_a_push_fails(recipe, running, monkeypatch):
    failures, pushes = [ConnectionError()], []

    def push(*message):
        if message[0] == "ana" and failures:
            raise failures.pop()
        pushes.append(message)

    def route(request):
        try:
            page.on_webhook(request.body, request.headers)
        except ConnectionError:
            return 500
        return 204

    receiver = running(Receiver(route))
    monkeypatch.setenv("WEBHOOK_SECRET", receiver.secret)
    server = running(Replica(store="memory://", **receiver.settings))
    page = recipe("Correspondence play with push messages", server=server)
    page.push, page.NOTIFY_AFTER = push, timedelta(milliseconds=50)

    game_id = page.start_slow_game(["ana", "ben"]).game.game_id
    wait_until(lambda: len(page.pushed) == 2)
    assert sorted(pushes) == [("ana", game_id), ("ben", game_id)] and not failures
    starter = open_cards(page.host, game_id, "ana", "ben").current_player_id
    wait_until(lambda: len(page.pushed) == 3)
    page.host.abort_game(game_id)
    wait_until(lambda: receiver.messages("game.ended"))

    for request in list(receiver.requests):
        page.on_webhook(request.body, request.headers)
        with pytest.raises(WebhookVerificationError):
            page.on_webhook(request.body.replace(b"ana", b"eve"), request.headers)
    assert pushes[2:] == [(starter, game_id)]


def test_a_serverless_backend_gets_every_result_and_turn_though_a_run_fails(recipe, running):
    page = recipe("A serverless backend", server=running(Replica(store="memory://")))
    host, results, turns = page.host, [], []
    host.list_results, host.list_turns = (partial(call, page_size=2) for call in (host.list_results, host.list_turns))
    game_ids = [f"game-{number}" for number in range(5)]
    for game_id in game_ids:
        host.create_game(["ana", "ben"], game_id=game_id, notify_after=timedelta(0))
    wait_until(lambda: len({turn.id for turn in host.list_turns(page_size=100).turns}) == 10)
    for game_id in game_ids:
        host.abort_game(game_id)
        result_of(host, game_id)

    def fail_at_the_fourth(game):
        if len(results) == 3:
            raise ConnectionError
        results.append(game)

    with pytest.raises(ConnectionError):
        page.every_minute(fail_at_the_fourth, turns.append)
    for _ in range(2):
        page.every_minute(results.append, turns.append)
        assert {game.game_id for game in results} == set(game_ids)
        assert {(turn.game.game_id, turn.player_id) for turn in turns} == set(product(game_ids, ["ana", "ben"]))
    # A feed may hold an entry twice, but the backend reads none twice.
    assert results == [result.game for result in host.list_results(page_size=100).results[: len(results)]]
    assert turns == host.list_turns(page_size=100).turns[: len(turns)]


def test_your_games_has_each_running_game_with_a_token_that_works(recipe, server):
    page = recipe("A serverless backend")
    page.host.list_games = partial(page.host.list_games, page_size=1)
    for game_id in "her-turn", "his-turn", "left", "over":
        page.host.create_game(["ana", Seat(player_id="ben", display_name="Ben")], game_id=game_id)
    page.host.create_game(["ben", "cleo"])
    open_cards(page.host, "his-turn", "ana")
    page.host.leave_game("left", player_id="ana")
    page.host.abort_game("over")

    games = list(page.your_games("ana"))
    assert sorted((game["game_id"], game["your_turn"]) for game in games) == [("her-turn", True), ("his-turn", False)]
    for game in games:
        assert game["scores"] == [("ana", 0), ("Ben", 0)]
        assert view_with(server, game["game_id"], page.token_for(game["game_id"], "ana")).viewer_id == "ana"


def test_a_tournament_deals_equal_cards_and_only_the_hosts_record_has_the_seed(recipe, server):
    page = recipe("A tournament on equal deals")
    pairings = [["ana", "ben"], ["cleo", "dev"]]
    tables = page.deal_stage("heats", pairings)
    assert all(created.duplicate for created in page.deal_stage("heats", pairings))
    assert page.deal_stage("final", pairings)[0].game.seed_commitment != tables[0].game.seed_commitment
    views = [open_cards(page.host, each.game.game_id, *players) for each, players in zip(tables, pairings, strict=True)]
    first, second = ([view.seed_commitment, view.discard_top, *(each.grid for each in view.players)] for view in views)
    assert first == second

    page.host.abort_game("heats-1")
    with Client(server.grpc, tables[0].seat_tokens["ana"]) as ana:
        assert ana.seat("heats-1").view().outcome.reason == EndReason.END_REASON_ABORTED_BY_HOST
        for answer in ana.get_game("heats-1"), ana.list_events("heats-1"), ana.get_record("heats-1"):
            assert page.seeds["heats"] not in str(answer)
        assert page.record_for("heats-1", "ana") == ana.get_record("heats-1").record
    command = [sys.executable, "-m", "skyjo", "verify", "--commitment", tables[0].game.seed_commitment]
    record = MessageToJson(page.host.get_record("heats-1"))
    assert "verifies" in subprocess.check_output(command, input=record, text=True)


def test_a_read_only_key_finds_a_stuck_game(recipe, server):
    host = recipe().host
    host.create_game(["ana", "ben"], game_id="friday", decks=[StackedDeck(cards=[*[5, 6] * 6, *[1, 2] * 6, 0, 7])])
    host.create_game(["cleo", "dev"], game_id="not-his")
    open_cards(host, "friday", "ana", "ben")
    host.make_move("friday", DRAW, player_id="ana")

    listed, _ = run_page(PAGE, server, READ_KEY=READ_KEY)
    assert "not-his" not in listed and "deadline" not in listed
    host.set_away("friday", True, player_id="ana")
    wait_until(lambda: host.get_game("friday").game.waiting_for == ["ben"])


def test_a_backends_own_test_passes_and_leaves_nothing_behind(tmp_path):
    file = tmp_path / "test_backend.py"
    file.write_text(code_under("Testing your own backend"))
    env = environment(PATH=sysconfig.get_path("scripts"), PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--assert=plain", file]
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=2 * WAIT_SECONDS)
    assert result.returncode == 0 and "1 passed" in result.stdout, result.stdout
    assert {each.name for each in tmp_path.iterdir()} <= {file.name, "__pycache__"}
