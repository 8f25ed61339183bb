import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from skyjo_client import Client
from skyjo_client.v1 import BotLevel, Rules, Seat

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
        return httpx.request(verb, self.url + path, trust_env=False, timeout=WAIT_SECONDS)

    def queue(self, *names):
        return [self.ask("POST", f"/queue/{name}").json()["ticket"] for name in names]

    def place(self, ticket):
        return wait_until(lambda: "token" in (place := self.ask("GET", f"/tickets/{ticket}").json()) and place)

    def ratings(self):
        return {row["player"]: (row["rating"], row["games"]) for row in self.ask("GET", "/ratings").json()}

    def tamper(self, statement):
        with closing(sqlite3.connect(self.folder / "matchmaker.db")) as db, db:
            db.execute(statement)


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


def duel(matchmaker, host, winner, loser):
    """Whoever leaves ranks last."""
    game = matchmaker.place(matchmaker.queue(winner, loser)[0])["gameId"]
    host.leave_game(game, player_id=loser)
    return lambda: play_out(host, game, winner)


def test_a_lone_player_gets_bots_plays_and_is_rated(server, running):
    matchmaker = running(Matchmaker(server, "--seats", 3, "--patience", 0))
    player = [sys.executable, EXAMPLE / "player.py", "zoë", "--matchmaker", matchmaker.url, "--server", server.grpc]
    printed = subprocess.run(player, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert sorted(re.findall(r"^\d\. (.+): -?\d+$", printed, re.MULTILINE)) == ["Bot 1", "Bot 2", "zoë"]
    assert [(name, games) for name, (_, games) in wait_until(matchmaker.ratings).items()] == [("zoë", 1)]


def test_the_queue_and_the_tables_outlive_a_kill(server, host, running):
    matchmaker = running(Matchmaker(server, "--seats", 2, "--patience", 600))
    tickets = matchmaker.queue("ana", "ben", "cy")
    place = matchmaker.place(tickets[0])
    assert matchmaker.ask("GET", f"/tickets/{tickets[2]}").json() == {"state": "waiting"}
    refusals = [("POST", "/queue/cy"), ("POST", "/queue/Bot%201"), ("GET", "/tickets/forged")]
    assert [matchmaker.ask(*request).status_code for request in refusals] == [409, 400, 404]

    matchmaker.kill()
    matchmaker.tamper("UPDATE matches SET is_dealt = 0")  # as if it had died just after CreateGame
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
