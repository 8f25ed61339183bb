"""From the lobby to the saved record, by clicks alone."""

import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.processes import Replica
from tests.support.waiting import wait_until
from tests.web.host import Game

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
FACES = {"SLOT_STATE_FACE_DOWN": "back", "SLOT_STATE_CLEARED": "none"}


def set_up_table(ana):
    page = ana.page
    page.get_by_label("Name of seat 1").fill("Ana")
    page.get_by_label("Name of seat 2").fill("Ben")
    page.get_by_label("Who plays seat 2").select_option(label="Person")
    page.get_by_label("Play to").fill("1000")
    page.get_by_text("More rules").click()
    page.get_by_label("Rounds at most").fill("2")
    page.get_by_label("Pace of the bots").select_option(label="Instant")
    ana.button("Deal the cards").click()
    link = ana.dialog.get_by_role("textbox", name="Ben").input_value()
    ana.button("Go to the table").click()
    return link


def play(game, people, moves=None):
    """Until the round is counted, or for so many moves. The server's hints say what to click."""

    def next_view():
        views = [game.view(player) for player in people]
        return next((view for view in views if view["legalMoves"] or "outcome" in view), None)

    round_played = game.view()["round"]
    while moves != 0 and (view := wait_until(next_view))["round"] == round_played and "outcome" not in view:
        player = view["viewerId"]
        people[player].make(game.get(":suggestMove", playerId=player, level="BOT_LEVEL_EASY")["move"])
        wait_until(lambda before=view: has_moved(game, before))
        moves = moves and moves - 1


def has_moved(game, before):
    events = game.get("/events", afterVersion=before["version"])["events"]
    return any(event["actor"] == "ACTOR_PLAYER" for event in events)


def shows(visitor, view):
    return all(
        visitor.faces(player["displayName"]) == [slot.get("value", FACES.get(slot["state"])) for slot in player["grid"]]
        for player in view["players"]
    )


def test_two_people_and_a_bot_play_to_the_end_through_a_reload_and_a_restart(visit, running, tmp_path):
    server = running(Replica(api_keys=None))
    ana = visit(server.http)
    link = set_up_table(ana)
    ben = visit(link, **PHONE)
    fragment = parse_qs(urlsplit(link).fragment)
    game, people = Game(server, game_id=fragment["game"][0], api_key=None), {"p1": ana, "p2": ben}

    play(game, people, moves=7)
    ben.page.reload()
    play(game, people, moves=4)
    server.kill()
    for visitor in ana, ben:
        expect(visitor.page.get_by_role("alert")).to_contain_text("No answer from the server")
    server.start()
    play(game, people, moves=2)
    for visitor in ana, ben:
        expect(visitor.page.get_by_role("alert")).to_have_text("")
        wait_until(lambda visitor=visitor: shows(visitor, game.view()))
        visitor.excuse("ERR_CONNECTION", "ERR_INCOMPLETE_CHUNKED_ENCODING")

    for number, label in (1, "Next round"), (2, "See the result"):
        play(game, people)
        for visitor in ana, ben:
            expect(visitor.dialog).to_have_accessible_name(f"Round {number}: the count")
            visitor.button(label).click()
    view = game.view()
    totals = [str(standing["totalScore"]).replace("-", "\N{MINUS SIGN}") for standing in view["outcome"]["standings"]]
    for visitor in ana, ben:
        expect(visitor.dialog.locator("tbody td:last-child")).to_have_text(totals)
        assert shows(visitor, view)
    assert not [url for url in ben.urls if fragment["token"][0] in url.partition("#")[0]]

    with ben.page.expect_download() as download:
        ben.button("Save the record").click()
    download.value.save_as(record := tmp_path / "record.json")
    subprocess.run([sys.executable, "-m", "skyjo", "verify", record], check=True, capture_output=True)
