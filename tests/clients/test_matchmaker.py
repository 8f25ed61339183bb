import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from skyjo_client import Client
from skyjo_client.v1 import BotLevel, EndReason, LeaveReason, Rules, Seat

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

    def queue(self, *names):
        return [self.ask("POST", f"/queue/{name}").json()["ticket"] for name in names]

    def place(self, ticket):
        return wait_until(lambda: "token" in (place := self.ask("GET", f"/tickets/{ticket}").json()) and place)

    def ratings(self):
        return {row["player"]: (row["rating"], row["games"]) for row in self.ask("GET", "/ratings").json()}

    def tamper(self, statement):
        with closing(sqlite3.connect(self.folder / "matchmaker.db")) as db, db:
            db.execute(statement)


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


def open_cards(host, game, player):
    seat = host.seat(game, player)
    for _ in range(2):
        seat.move(seat.view().legal_moves[0])


def seat_of(host, game, player):
    return next(seat for seat in host.get_game(game).game.players if seat.player_id == player)


def duel(matchmaker, host, winner, loser):
    """Returns what ends it: the loser quits."""
    game = matchmaker.place(matchmaker.queue(winner, loser)[0])["gameId"]
    return lambda: host.leave_game(game, player_id=loser)


def test_a_lone_player_gets_bots_plays_and_is_rated(server, running):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 0))
    player = [sys.executable, EXAMPLE / "player.py", "zoë", "--matchmaker", matchmaker.url, "--server", server.grpc]
    printed = subprocess.run(player, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert sorted(re.findall(r"^\d\. (.+): -?\d+$", printed, re.MULTILINE)) == ["Bot 1", "Bot 2", "zoë"]
    assert [(name, games) for name, (_, games) in wait_until(matchmaker.ratings).items()] == [("zoë", 1)]


def test_a_no_show_changes_no_rating_and_those_who_came_queue_again(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600, "--start-timeout", 3))
    matchmaker.queue("ben")
    ana = running(Player("ana", matchmaker, server))
    assert "Somebody did not come" in ana.finish()
    assert [seat.leave_reason for seat in host.get_game(ana.games[0]).game.players] == [
        LeaveReason.LEAVE_REASON_NO_SHOW,
        LeaveReason.LEAVE_REASON_UNSPECIFIED,
    ]

    duel(matchmaker, host, "ana", "cy")()  # its result follows the no-show's in the feed
    assert wait_until(matchmaker.ratings) == {"ana": (1016, 1), "cy": (984, 1)}


def test_quitting_against_bots_loses(server, running):
    matchmaker = running(Matchmaker(server, "--patience", 0))
    place = matchmaker.place(*matchmaker.queue("ana"))
    running(Client(server.grpc, place["token"])).seat(place["gameId"]).leave()
    assert wait_until(matchmaker.ratings) == {"ana": (984, 1)}


def test_who_left_a_running_game_queues_again_and_still_loses_it(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 600))
    matchmaker.queue("ben", "cy")
    ana = running(Player("ana", matchmaker, server))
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
    assert seat_of(host, ana.games[0], "ana").leave_reason == LeaveReason.LEAVE_REASON_AWAY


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
    host.abort_game(matchmaker.place(matchmaker.queue("ana", "ben")[0])["gameId"])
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
