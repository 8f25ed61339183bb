"""Stepping through a finished game, with the expert's advice."""

import re

from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.test_table import ANA, BEN, close_with_a_worse_sum, opened


def test_a_finished_game_can_be_stepped_through(server, visit):
    game = close_with_a_worse_sum(server)
    game.turn_up("ben", 11)
    spectator = visit(game.link())
    spectator.button("Step through").click()
    expect(spectator.prompt).to_contain_text(f"Step 1 of {game.view()['version']}")
    assert spectator.faces("Ana") == ["back"] * 12
    spectator.button("Next step").click()
    wait_until(lambda: spectator.faces("Ana") == [9] + ["back"] * 11)
    spectator.page.get_by_role("slider").press("End")
    wait_until(lambda: (spectator.faces("Ana"), spectator.faces("Ben")) == (ANA, BEN))
    spectator.button("Previous step").click()
    wait_until(lambda: spectator.faces("Ben") == [*BEN[:11], "back"])
    spectator.check_accessibility()


def replay_of_a_blunder(server, visit):
    """Ana takes a -2 as the expert would, at step 6. At step 10 she keeps a 12 in its place."""
    game = opened(server, then=[-2, 5, 12])
    game.move("ana", **game.get(":suggestMove", playerId="ana", level="BOT_LEVEL_EXPERT")["move"])
    position = [slot.get("value") for slot in game.view()["players"][0]["grid"]].index(-2)
    game.turn_up("ben", 2)
    game.move("ana", draw={})
    game.move("ana", keepDrawn=position)
    game.post(":abort")
    ana = visit(game.link("ana"))
    ana.button("Step through").click()
    return ana


def test_the_replay_tells_what_the_expert_would_have_played_and_jumps_to_where_it_differs(server, visit):
    ana = replay_of_a_blunder(server, visit)
    advice, ringed = ana.prompt.locator(".advice"), ana.page.locator("[data-hint]")
    ana.page.get_by_role("slider").fill("5")
    expect(advice).to_have_text("The expert would do the same.")
    expect(ringed).to_have_count(0)
    ana.page.get_by_role("slider").fill("8")
    ana.button("Next difference").click()
    expect(ana.prompt).to_contain_text("Step 10 of 11")
    expect(advice).to_have_text(re.compile(r"The expert would (discard it, and turn up|keep it in) row \d, column \d"))
    place = re.search(r"row \d, column \d", advice.inner_text())[0]
    expect(ringed).to_have_count(1)
    expect(ringed).to_have_accessible_name(re.compile(place))


def test_a_change_of_language_stays_at_its_step(server, visit):
    ana = replay_of_a_blunder(server, visit)
    ana.page.get_by_role("slider").fill("5")
    ana.button("FR: Français").click()
    expect(ana.prompt).to_contain_text("Étape 6 sur 11")
    expect(ana.prompt.locator(".advice")).to_contain_text("expert")
