"""Games in which people go away, forfeit or never come, or which the host pauses."""

import re
import time
from datetime import datetime

from playwright.sync_api import expect

from skyjo.store.heartbeats import GRACE
from tests.support.processes import Replica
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


def test_a_no_show_ends_the_game_and_so_does_a_forfeit_to_somebody_who_never_moved(server, visit):
    late, unplayed = (
        Game(server, [person("Ana"), person("Ben")], rules=rules)
        for rules in ({"startTimeout": "0.1s"}, {"onLeave": "ON_LEAVE_FORFEIT"})
    )
    spectator, ben = visit(late.link()), visit(unplayed.link("ben"), locale="fr")
    expect(spectator.dialog.locator(".standings li").last).to_contain_text("Ben did not come in time")
    expect(spectator.journal).to_contain_text(says("Ben did not come in time"))
    expect(ben.open_cards).to_have_count(12)
    unplayed.post(":leave", playerId="ana")
    expect(ben.dialog).to_have_accessible_name("La partie a été arrêtée")
    expect(ben.dialog).to_contain_text("a pas joué")


def test_added_time_keeps_a_half_made_move_and_an_outage_puts_the_countdown_off(running, visit):
    server = running(Replica())  # No clock runs for 10 s after its restart, so no other test may share it.
    game = opened(server, timeBank="100s")
    ana = visit(game.link("ana"))
    timer = ana.page.get_by_role("timer")
    ana.make({"draw": {}})
    expect(ana.prompt).to_contain_text("Swap the")
    ana.click(ana.discard_pile)
    expect(ana.prompt).to_contain_text("Now turn up one")
    game.post(":addTime", playerId="ana", time="180s")
    expect(timer).to_have_text(re.compile(r"[34]:\d\d"))
    ana.click(ana.cards.nth(5))
    expect(ana.journal).to_contain_text(says("Ana discards"))

    expect(timer).to_have_text(re.compile(r"1:\d\d"))
    deadline = datetime.fromisoformat(game.view()["deadline"]).timestamp()
    server.kill()
    server.start()

    def seconds_gained():
        minutes, _, seconds = timer.inner_text().rpartition(":")
        return 60 * int(minutes or 0) + int(seconds) - (deadline - time.time())

    ana.wait_for(lambda: seconds_gained() >= GRACE / 1000)
    ana.excuse("ERR_")
