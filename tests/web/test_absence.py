"""Games in which people go away, forfeit or never come, or which the host pauses."""

import re
import time

from playwright.sync_api import expect

from skyjo.store.heartbeats import LONGEST_GAP
from tests.support.waiting import wait_until
from tests.web.host import Game, person
from tests.web.test_table import opened
from tests.web.visitor import says


def test_being_away_a_pause_and_a_forfeit_are_told_live_and_step_by_step(server, visit):
    game = opened(server, onLeave="ON_LEAVE_FORFEIT", presence=True, botDelay="10s")
    ana, ben = visit(game.link("ana")), visit(game.link("ben"), locale="fr", reduced_motion="no-preference")
    expect(ben.prompt).to_contain_text(says("Ana joue"))
    ana.make({"draw": {}})
    expect(ana.prompt).to_contain_text("Swap the")

    game.post(":setAway", playerId="ben", away=True)
    expect(ben.prompt).to_contain_text("Absent(e)")
    expect(ben.button("Quitter")).to_be_visible()
    expect(ana.seat("Ben").locator(".role")).to_have_text("away")
    ben.check_accessibility()
    ben.button("Me revoilà").click()
    expect(ana.journal).to_contain_text(says("Ben is back"))
    expect(ben.button("Me revoilà")).to_be_hidden()

    def pause_first(route):
        game.post(":setPaused", paused=True)
        route.continue_()

    ana.page.route("**/moves", pause_first, times=1)
    ana.make({"keepDrawn": 0})
    expect(ana.page.get_by_role("alert")).to_have_text("The host paused the game.")
    ana.excuse("400")
    expect(ana.prompt).to_contain_text("The game is paused")
    expect(ana.open_cards).to_have_count(0)
    game.post(":setPaused", paused=False)
    expect(ana.open_cards).to_have_count(12)

    for player in "ben", "ana":
        game.post(":setAway", playerId=player, away=True)
    expect(ana.prompt).to_contain_text("The game stands still")
    game.post(":leave", playerId="ben")
    expect(ana.dialog).to_have_accessible_name("You win!")
    expect(ben.dialog).to_contain_text("par un forfait")
    ana.button("Step through").click()
    expect(ana.prompt).to_contain_text("Step 1 of")
    expect(ana.page.locator(".role")).to_have_text(["", "you"])
    ana.page.get_by_role("slider").press("End")
    expect(ana.prompt).to_contain_text(says("Ben left the game Ana wins"))
    expect(ana.page.locator(".role")).to_have_text(["left", "away"])


def test_the_countdown_starts_again_after_an_outage_and_then_a_no_show_ends_the_game(server, visit):
    game = Game(server, [person("Ana"), person("Ben")], rules={"startTimeout": "6s"})
    game.post(":setPaused", paused=True)
    spectator = visit(game.link())
    timer = spectator.page.get_by_role("timer")
    expect(spectator.prompt).to_contain_text("The game is paused")
    game.post(":setPaused", paused=False)
    expect(timer).to_be_visible()
    server.kill()
    is_an_outage_at = time.monotonic() + LONGEST_GAP / 1000
    wait_until(lambda: time.monotonic() > is_an_outage_at and timer.inner_text() == "0")
    server.start()
    expect(timer).to_have_text(re.compile("[1-6]"))
    expect(spectator.dialog).to_contain_text("Somebody did not come in time")
    expect(spectator.journal).to_contain_text(says("Ben did not come in time"))
    spectator.excuse("ERR_")
