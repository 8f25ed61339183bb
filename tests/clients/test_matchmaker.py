import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from skyjo_client import Client, SkyjoError
from skyjo_client.v1 import BotLevel, EndReason, LeaveReason, OnLeave, Rules, Seat

from tests.support.processes import API_KEY, Process, Replica, environment, free_port
from tests.support.waiting import WAIT_SECONDS, wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "matchmaker"


class Matchmaker(Process):
    def __init__(self, server, *flags):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        command = [sys.executable, EXAMPLE / "serve.py", "--server", server.grpc, "--port", port, *flags]
        super().__init__(command, environment(SKYJO_API_KEY=API_KEY))

    def is_ready(self):
        return self.url in self.output[self._earlier_output :]

    def ask(self, verb, path):
        return httpx.request(verb, self.url + path, trust_env=False, verify=False, timeout=WAIT_SECONDS)

    def queue(self, *names, prefix=""):
        return [self.ask("POST", f"{prefix}/queue/{name}").json()["ticket"] for name in names]

    def place(self, ticket):
        return wait_until(lambda: "token" in (place := self.ask("GET", f"/tickets/{ticket}").json()) and place)

    def game(self, *names, prefix=""):
        return self.place(self.queue(*names, prefix=prefix)[0])["gameId"]

    def dodge_wait(self, name):
        """Queues the player, and returns the seconds for which they will not be seated."""
        return self.ask("GET", f"/tickets/{self.queue(name)[0]}").json().get("dodgeWait", 0)

    def ratings(self, prefix=""):
        return {row["player"]: (row["rating"], row["games"]) for row in self.ask("GET", f"{prefix}/ratings").json()}

    def tamper(self, statement):
        with closing(sqlite3.connect(self.folder / "matchmaker.db")) as db, db:
            db.executescript(statement)


class Player(Process):
    """Ready once it has a seat."""

    def __init__(self, name, matchmaker, server, *flags):
        addresses = ["--matchmaker", matchmaker.url, "--server", server.grpc]
        super().__init__([sys.executable, EXAMPLE / "player.py", name, *addresses, *flags], environment())

    def is_ready(self):
        return "Seated" in self.output[self._earlier_output :]

    @property
    def games(self):
        return re.findall(r"Seated in (.+)\.", self.output)

    def finish(self):
        assert self.popen.wait(2 * WAIT_SECONDS) == 0, self.output
        return self.output


@pytest.fixture(scope="module")
def server():
    with Replica() as server:
        yield server


@pytest.fixture
def host(server, running):
    return running(Client(server.grpc, API_KEY))


def play_out(host, game, player):
    seat = host.seat(game, player)
    for _ in seat.turns():
        seat.move(seat.suggest(BotLevel.BOT_LEVEL_EASY).move)


def open_cards(host, game, *players):
    for seat in (host.seat(game, player) for player in players):
        for _ in range(2):
            seat.move(seat.view().legal_moves[0])


def seat_of(host, game, player):
    return next(seat for seat in host.get_game(game).game.players if seat.player_id == player)


def duel(matchmaker, host, winner, loser, prefix=""):
    """Returns what ends it: the loser quits."""
    game = matchmaker.game(winner, loser, prefix=prefix)
    open_cards(host, game, winner, loser)
    return lambda: host.leave_game(game, player_id=loser)


@pytest.mark.parametrize(("flags", "prefix", "other"), [([], "", "/blitz"), (["--blitz"], "/blitz", "")])
def test_a_lone_player_gets_bots_plays_and_is_rated(server, running, flags, prefix, other):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 0))
    printed = running(Player("zoë", matchmaker, server, *flags)).finish()
    assert sorted(re.findall(r"^\d\. (.+): -?\d+$", printed, re.MULTILINE)) == ["Bot 1", "Bot 2", "zoë"]
    assert [(name, games) for name, (_, games) in wait_until(lambda: matchmaker.ratings(prefix)).items()] == [
        ("zoë", 1)
    ]
    assert not matchmaker.ratings(other)


def test_blitz_has_its_own_tables_and_whoever_runs_out_of_time_loses(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600, "--bank", 0.5, "--increment", 3))
    [ticket] = matchmaker.queue("cy")
    assert matchmaker.queue("cy", prefix="/blitz") == [ticket]
    game = matchmaker.game("ana", "ben", prefix="/blitz")
    open_cards(host, game, "ana", "ben")
    ratings = wait_until(lambda: matchmaker.ratings("/blitz"))

    view = host.get_game(game).game
    assert (view.rules.time_bank.ToMilliseconds(), view.rules.time_increment.seconds) == (500, 3)
    assert seat_of(host, game, view.starter_id).leave_reason == LeaveReason.LEAVE_REASON_TIMEOUTS
    assert ratings == {view.outcome.winner_ids[0]: (1016, 1), view.starter_id: (984, 1)}
    duel(matchmaker, host, "cy", view.starter_id)()
    assert wait_until(matchmaker.ratings) == {"cy": (1016, 1), view.starter_id: (984, 1)}
    assert matchmaker.ratings("/blitz") == ratings


@pytest.mark.parametrize(("prefix", "turns"), [("", 2), ("/blitz", 1)])
def test_a_bot_cannot_win_for_a_player_who_is_away(server, host, running, prefix, turns):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    game = matchmaker.game("ana", "ben", prefix=prefix)
    open_cards(host, game, "ana", "ben")
    host.set_away(game, True, player_id="ana")
    play_out(host, game, "ben")
    assert wait_until(lambda: matchmaker.ratings(prefix)) == {"ben": (1016, 1), "ana": (984, 1)}
    assert seat_of(host, game, "ana").stand_in_turns == turns


def test_coming_back_for_a_moment_does_not_put_off_a_loss(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 0, "--max-away", 1))
    game = matchmaker.game("ana")
    open_cards(host, game, "ana")

    def stall():
        with suppress(SkyjoError):
            host.set_away(game, False, player_id="ana")
            host.set_away(game, True, player_id="ana")
        return matchmaker.ratings()

    assert wait_until(stall) == {"ana": (984, 1)}


def test_a_dodged_game_is_not_rated_and_only_the_dodger_waits(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    for number, movers in enumerate([[], ["dodger"], ["other"]]):
        dodger, other = f"dodger{number}", f"other{number}"
        game = matchmaker.game(dodger, other)
        open_cards(host, game, *(f"{mover}{number}" for mover in movers))
        host.leave_game(game, player_id=dodger)
        assert 200 < matchmaker.dodge_wait(dodger) <= 300
    duel(matchmaker, host, "other0", "other1")()  # They overtake the dodgers, and their result is the last in the feed.
    assert wait_until(matchmaker.ratings) == {"other0": (1016, 1), "other1": (984, 1)}

    matchmaker.tamper("UPDATE dodges SET until = until - 300 WHERE player = 'dodger0'")  # as if the wait were over
    host.leave_game(matchmaker.game("dodger0", "other2"), player_id="dodger0")
    assert 500 < matchmaker.dodge_wait("dodger0") <= 600


def test_a_table_is_freed_when_a_player_lets_a_bot_play_from_the_start(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 600))
    game = matchmaker.game("ana", "ben", "cy")
    host.set_away(game, True, player_id="ana")
    wait_until(lambda: host.get_game(game).game.outcome.reason == EndReason.END_REASON_ABORTED_BY_HOST)
    assert [matchmaker.dodge_wait(name) > 0 for name in ("ana", "ben", "cy")] == [True, False, False]


def test_a_no_show_changes_no_rating_and_those_who_came_queue_again(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600, "--start-timeout", 3))
    matchmaker.queue("ben")
    ana = running(Player("ana", matchmaker, server))
    assert "Somebody did not come" in ana.finish()
    assert [seat.leave_reason for seat in host.get_game(ana.games[0]).game.players] == [
        LeaveReason.LEAVE_REASON_NO_SHOW,
        LeaveReason.LEAVE_REASON_UNSPECIFIED,
    ]
    assert matchmaker.dodge_wait("ben")

    duel(matchmaker, host, "ana", "cy")()  # its result follows the no-show's in the feed
    assert wait_until(matchmaker.ratings) == {"ana": (1016, 1), "cy": (984, 1)}


def test_quitting_against_bots_loses(server, host, running):
    matchmaker = running(Matchmaker(server, "--patience", 0))
    place = matchmaker.place(*matchmaker.queue("ana"))
    open_cards(host, place["gameId"], "ana")
    running(Client(server.grpc, place["token"])).seat(place["gameId"]).leave()
    assert wait_until(matchmaker.ratings) == {"ana": (984, 1)}


def test_who_left_a_running_game_queues_again_and_still_loses_it(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 600))
    matchmaker.queue("ben", "cy")
    ana = running(Player("ana", matchmaker, server))
    open_cards(host, ana.games[0], "ben", "cy")
    wait_until(lambda: host.get_game(ana.games[0]).game.starter_id)
    host.leave_game(ana.games[0], player_id="ana")
    assert "You have left this game" in ana.finish()
    assert [matchmaker.ask("POST", f"/queue/{name}").status_code for name in ("ana", "ben")] == [201, 200]

    host.leave_game(ana.games[0], player_id="ben")
    assert wait_until(matchmaker.ratings) == {"cy": (1016, 1), "ben": (1000, 1), "ana": (984, 1)}


def test_a_killed_player_gets_their_seat_back_after_a_kill_of_the_matchmaker(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 0, "--turn-timeout", 0.5))
    ana = running(Player("ana", matchmaker, server, "--think", 0.1))
    [game] = ana.games
    wait_until(lambda: host.get_game(game).game.starter_id)
    assert host.get_game(game).presence.connected_ids == ["ana"]

    ana.kill()
    matchmaker.kill()
    wait_until(lambda: seat_of(host, game, "ana").away and not host.get_game(game).presence.connected_ids)
    matchmaker.start()
    ana.command += ["--think", 0]
    ana.start()

    assert "Back from being away" in ana.finish()
    assert ana.games == [game, game]
    assert host.get_game(game).game.outcome.reason == EndReason.END_REASON_TARGET_SCORE
    assert wait_until(matchmaker.ratings)["ana"][1] == 1


def test_a_killed_player_who_stays_away_loses(server, host, running):
    matchmaker = running(Matchmaker(server, "--patience", 0, "--turn-timeout", 0.2, "--max-away", 0.2))
    ana = running(Player("ana", matchmaker, server, "--think", 0.1))
    wait_until(lambda: host.get_game(ana.games[0]).game.starter_id)
    ana.kill()
    assert wait_until(matchmaker.ratings) == {"ana": (984, 1)}
    assert host.get_game(ana.games[0]).game.outcome.reason == EndReason.END_REASON_FORFEIT


def test_a_player_started_again_keeps_their_place_in_the_queue(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 3))
    [ticket] = matchmaker.queue("ana")
    ana = running(Player("ana", matchmaker, server, "--think", 60))
    assert ana.games == [matchmaker.place(ticket)["gameId"]]


def test_a_player_that_stalled_comes_back_by_itself(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 0, "--turn-timeout", 0.5))
    ana = running(Player("ana", matchmaker, server, "--think", 0.1))
    [game] = ana.games
    wait_until(lambda: host.get_game(game).game.starter_id)
    ana.freeze()
    wait_until(lambda: seat_of(host, game, "ana").away)
    ana.thaw()
    wait_until(lambda: "Back from being away" in ana.output)
    assert not seat_of(host, game, "ana").away


@pytest.mark.parametrize("interruption", ["pause", "away"])
def test_a_player_plays_on_after_its_move_is_refused(server, host, running, interruption):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    matchmaker.queue("ben")
    ana = running(Player("ana", matchmaker, server, "--think", 1))
    [game] = ana.games
    wait_until(lambda: host.get_game(game).presence.connected_ids)  # so she is thinking about her first move

    if interruption == "pause":
        host.set_paused(game, True)
        wait_until(lambda: "GAME_PAUSED" in httpx.get(f"{server.http}/metrics", trust_env=False, verify=False).text)
        host.set_paused(game, False)
    else:
        wait_until(lambda: host.get_game(game).game.version > 1)  # Going away before her first card would be a dodge.
        host.set_away(game, True, player_id="ana")
        wait_until(lambda: "Back from being away" in ana.output)

    open_cards(host, game, "ben")
    wait_until(lambda: host.get_game(game).game.starter_id)
    host.leave_game(game, player_id="ben")
    assert ana.finish().endswith("1. ana: 0\n2. ben: 0 (left)\n")


def test_asking_again_gives_the_same_ticket_until_the_game_is_over_or_gone(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 0, "--round-break", 7))
    games = set()
    for end in host.abort_game, host.delete_game, host.abort_game:
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: matchmaker.ask("POST", "/queue/ana"), range(4)))
        assert [answer.status_code for answer in answers].count(201) == 1
        [ticket] = {answer.json()["ticket"] for answer in answers}
        game = matchmaker.place(ticket)["gameId"]
        again = matchmaker.ask("POST", "/queue/ana")
        assert (again.status_code, again.json()) == (200, {"ticket": ticket})
        assert host.get_game(game).game.rules.round_break.seconds == 7
        games.add(game)
        end(game)
    assert len(games) == 3


@pytest.mark.parametrize("new_flags", [[], ["--turn-timeout", 90]])
def test_the_queue_and_the_tables_outlive_a_kill(server, host, running, new_flags):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    tickets = matchmaker.queue("ana", "ben", "cy")
    place = matchmaker.place(tickets[0])
    assert matchmaker.ask("GET", f"/tickets/{tickets[2]}").json() == {"state": "waiting"}
    refusals = [("POST", "/queue/cy"), ("POST", "/queue/Bot%201"), ("GET", "/tickets/forged")]
    assert [matchmaker.ask(*request).status_code for request in refusals] == [409, 400, 404]

    matchmaker.kill()
    matchmaker.tamper("UPDATE matches SET is_dealt = 0")  # as if it had died just after CreateGame
    matchmaker.command += new_flags
    matchmaker.start()

    assert matchmaker.place(tickets[0]) == place
    with Client(server.grpc, place["token"]) as ana:
        assert ana.seat(place["gameId"]).view().viewer_id == "ana"
    second = matchmaker.place(matchmaker.queue("di")[0])["gameId"]
    assert host.get_game(second).summary.player_ids == ["cy", "di"]


def test_each_of_its_finished_games_counts_once_across_kills(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    host.delete_game(game := matchmaker.game("ana", "ben"))
    host.create_game(["ana", "ben"], game_id=game, seed="known", rules=Rules(on_leave=OnLeave.ON_LEAVE_FORFEIT))
    open_cards(host, game, "ana", "ben")
    host.leave_game(game, player_id="ana")  # a custom deal under the id of a match
    bot = Seat(player_id="bot", bot=BotLevel.BOT_LEVEL_EASY)
    play_out(host, host.create_game(["ana", bot], rules=Rules(max_rounds=1)).game.game_id, "ana")  # another host's
    duel(matchmaker, host, "ana", "ben")()
    assert wait_until(matchmaker.ratings) == {"ana": (1016, 1), "ben": (984, 1)}

    finish = duel(matchmaker, host, "ana", "cy")
    matchmaker.kill()
    finish()
    matchmaker.start()
    expected = {"ana": (1031.3, 2), "ben": (984, 1), "cy": (984.7, 1)}
    assert wait_until(lambda: "cy" in (ratings := matchmaker.ratings()) and ratings) == expected

    matchmaker.kill()
    matchmaker.tamper("UPDATE feed SET cursor = 'of another store'")  # so that every result comes again
    matchmaker.start()
    duel(matchmaker, host, "di", "ed")()
    expected |= {"di": (1016, 1), "ed": (984, 1)}
    assert wait_until(lambda: "di" in (ratings := matchmaker.ratings()) and ratings) == expected


def test_a_ledger_from_before_the_blitz_queue_keeps_its_tickets_and_ratings(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    [ticket] = matchmaker.queue("ana")
    matchmaker.kill()
    matchmaker.tamper("""
        ALTER TABLE tickets DROP queue; DROP TABLE dodges; DROP TABLE ratings;
        CREATE TABLE ratings (player TEXT PRIMARY KEY, rating REAL NOT NULL, games INTEGER NOT NULL);
        INSERT INTO ratings VALUES ('ana', 1016, 1);
    """)
    matchmaker.start()
    assert matchmaker.queue("ana") == [ticket]
    duel(matchmaker, host, "ana", "ben")()
    assert wait_until(lambda: "ben" in (ratings := matchmaker.ratings()) and ratings)["ana"] == (1031.3, 2)


def test_a_wrong_key_stops_the_start(server, tmp_path):
    command = [sys.executable, EXAMPLE / "serve.py", "--server", server.grpc, "--port", "0"]
    run = subprocess.run(command, cwd=tmp_path, env=environment(SKYJO_API_KEY="wrong"), capture_output=True, text=True)
    assert run.returncode == 1
    assert "cannot start. BAD_CREDENTIAL" in run.stderr


@pytest.mark.parametrize(("flag", "value"), [("--max-away", "0"), ("--turn-timeout", "nan"), ("--round-break", "601")])
def test_a_clock_that_the_server_would_refuse_stops_the_start(server, tmp_path, flag, value):
    command = [sys.executable, EXAMPLE / "serve.py", "--server", server.grpc, "--port", "0", flag, value]
    run = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert run.returncode == 2
    assert f"{flag}: must be from" in run.stderr
