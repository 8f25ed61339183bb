"""Going away, leaving, pauses and presence, at a terminal that is joined to a server."""

import httpx
import pytest
from click.testing import CliRunner

from skyjo.cli import main
from tests.support.processes import Replica, free_port
from tests.tools.terminal.hosting import as_host, deal
from tests.tools.terminal.person import QUESTION, Person

BEN = {"playerId": "ben"}
HOW_TO_COME_BACK = "You are away. Type back"
on_both_screens = pytest.mark.parametrize("term", ["xterm-256color", "dumb"])


@pytest.fixture(scope="module")
def replica():
    with Replica() as replica:
        yield replica


@pytest.fixture(scope="module")
def restarted():
    """A server apart, since no clock runs for 10 s after a restart."""
    with Replica() as replica:
        yield replica


@on_both_screens
def test_a_person_goes_away_and_comes_back(running, replica, term):
    game_id, token, _ = deal(replica, BEN, maxAway="3000s")
    ana = running(Person("play", token, "--server", replica.http, TERM=term))
    ana.sees("Waiting for you and ben")
    ana.types("back")
    ana.sees("You are not away")
    ana.types("away")
    ana.sees(r"You have (50|49) min to come back")
    ana.sees(r"A bot in your seat\S* turned up")
    as_host(replica, f"/{game_id}:setAway", playerId="ben", away=True)
    ana.sees(r"ben\S* went away")
    ana.sees("Everyone is away, so the game stands still")
    assert HOW_TO_COME_BACK in ana.text
    ana.types("back")
    ana.sees(r"You\S* came back")
    ana.plays()
    assert ana.exit_code() == 0


def test_who_times_out_or_joins_while_away_is_told_how_to_come_back(running, replica):
    game_id, token, _ = deal(replica, BEN, openingTimeout="1s", maxTimeouts=1, onMaxTimeouts="ON_MAX_TIMEOUTS_AWAY")
    as_host(replica, f"/{game_id}:setPaused", paused=True)
    ana = running(Person("play", token, "--server", replica.http))
    ana.sees("The game is paused")
    as_host(replica, f"/{game_id}:setPaused", paused=False)
    ana.sees("ran out of time, went away")
    ana.sees(HOW_TO_COME_BACK)
    ana.types("q")
    assert ana.exit_code() == 0
    assert "ana (away)" in ana.text
    ana = running(Person("play", token, "--server", replica.http, TERM="dumb"))
    ana.sees(HOW_TO_COME_BACK)
    ana.types("d")
    ana.sees(HOW_TO_COME_BACK)
    ana.types("leave")
    assert ana.exit_code() == 0
    assert as_host(replica, f"/{game_id}:abort")["game"]["players"][0]["forfeited"]


@on_both_screens
def test_a_pause_is_waited_out(running, replica, term):
    game_id, token, _ = deal(replica, BEN)
    ana = running(Person("play", token, "--server", replica.http, TERM=term))
    ana.sees(QUESTION)
    as_host(replica, f"/{game_id}:setPaused", paused=True)
    ana.sees("The host paused the game")
    ana.types("a1")
    ana.sees(r"(?<!100\. )The game is paused")  # the answer, not the heading
    as_host(replica, f"/{game_id}:setPaused", paused=False)
    ana.sees("The game goes on")
    ana.plays(moves=1)
    assert "You turned up" in ana.text


@pytest.mark.parametrize(
    ("call", "fields", "answer"),
    [
        ("setPaused", {"paused": True}, "The game is paused."),
        ("setAway", {"playerId": "ana", "away": True}, "A bot plays your seat."),
    ],
)
def test_a_move_that_crosses_a_pause_or_a_stand_in_is_refused_and_the_program_goes_on(
    running, restarted, call, fields, answer
):
    replica = restarted
    game_id, token, _ = deal(replica, BEN)
    ana = running(Person("play", token, "--server", replica.http))
    ana.sees(QUESTION)
    # The move is typed while the server's usual port is closed, and arrives after the host's call.
    port, address = replica.env["SKYJO_HTTP_PORT"], replica.http
    replica.kill()
    ana.types("a1")
    replica.env["SKYJO_HTTP_PORT"] = str(free_port())
    as_host(replica.start(), f"/{game_id}:{call}", **fields)
    replica.kill()
    replica.env["SKYJO_HTTP_PORT"] = port
    assert replica.start().http == address
    ana.sees(rf"\x1b\[33m{answer}")
    as_host(replica, f"/{game_id}:abort")
    assert ana.exit_code() == 0
    assert "Nobody won." in ana.text


@on_both_screens
def test_a_change_of_presence_keeps_the_question_and_what_is_half_typed(running, replica, term):
    game_id, token, _ = deal(replica, BEN, presence=True, turnTimeout="600s")
    bens_token = as_host(replica, f"/{game_id}:issueToken", playerId="ben")["token"]
    ana = running(Person("play", token, "--server", replica.http, TERM=term))
    ana.sees("ben is not connected")
    ana.sees(QUESTION)
    ana.terminal.send("b")
    with httpx.stream("GET", f"{replica.http}/v1/games/{game_id}:watch", headers=bearer(bens_token), trust_env=False):
        ana.sees("ben is connected")
    ana.sees("ben is not connected")
    ana.types("2")
    ana.sees(r"You\S* turned up the \S+ at B2")
    if term == "dumb":
        assert ana.text.partition("You turned up")[0].count("Turn up a card") == 1


def test_a_deadline_that_an_outage_put_off_is_told_without_a_second_question(running, restarted):
    _, token, _ = deal(restarted, BEN, timeBank="500s")
    ana = running(Person("play", token, "--server", restarted.http, TERM="dumb"))
    ana.sees(QUESTION)
    restarted.kill()
    restarted.start()
    ana.sees(r"The clock stopped for an outage: [45]\d\d s left")
    ana.types("a1")
    ana.sees("You turned up")
    assert ana.text.partition("You turned up")[0].count("Turn up a card") == 1


def test_who_quits_is_set_away_and_gets_the_seat_back_with_the_same_command(running, replica):
    game_id, token, _ = deal(replica, BEN, disconnectGrace="1s", timeBank="500s", maxStandInTurns=3)
    bens_token = as_host(replica, f"/{game_id}:issueToken", playerId="ben")["token"]
    ana, ben = (running(Person("play", each, "--server", replica.http)) for each in (token, bens_token))
    ben.sees(r"bank 4\d\d s")
    ana.sees(QUESTION)
    ana.types("q")
    ben.sees(r"ana\S* was set away for being disconnected")
    ben.sees("A bot may play 3 turns for ana")
    as_host(replica, f"/{game_id}:addTime", playerId="ben", time="30s")
    ben.sees(r"You\S* got 30 s of extra time from the host")
    running(Person("play", token, "--server", replica.http))
    ben.sees(r"ana\S* connected again and got the seat back")


def test_a_forfeit_before_any_count_is_told_at_the_table_and_by_verify(running, replica):
    game_id, token, _ = deal(replica, BEN, onLeave="ON_LEAVE_FORFEIT")
    ana = running(Person("play", token, "--server", replica.http))
    ana.plays(moves=1)
    as_host(replica, f"/{game_id}:leave", playerId="ben", remove=True)
    assert ana.exit_code() == 0
    record = httpx.get(f"{replica.http}/v1/games/{game_id}/record", headers=bearer(token), trust_env=False)
    ending = "ben was removed by the host. The game ended on a forfeit, before any round was counted. ana won."
    for text in ana.text, CliRunner().invoke(main, ["verify"], input=record.content).stdout:
        assert f"Total 0 0 Rank 1 2 {ending}" in " ".join(text.split())


def test_a_spectator_is_told_who_did_not_come(running, replica):
    *_, spectator_token = deal(replica, startTimeout="1s")
    spectator = running(Person("watch", spectator_token, "--server", replica.http))
    assert spectator.exit_code() == 0
    assert "ana did not come in time. The game did not start. Nobody won." in " ".join(spectator.text.split())


def test_who_was_removed_is_told_so_and_can_only_watch(running, replica):
    game_id, token, _ = deal(replica, BEN)
    ana = running(Person("play", token, "--server", replica.http))
    ana.sees(QUESTION)
    as_host(replica, f"/{game_id}:leave", playerId="ana", remove=True)
    ana.sees(r"You\S* were removed by the host")
    for line in "a1", "back":
        ana.types(line)
        ana.sees("You have left the game, and can only watch")


def bearer(token):
    return {"authorization": f"Bearer {token}"}
