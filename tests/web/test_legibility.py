"""No number reads as another, and no prompt is cut, late in a long game. `SCREENSHOTS=folder` keeps the pictures."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.host import Game, bot, person
from tests.web.legibility import CLIPPED, MISPLACED, OUT_OF_SIGHT
from tests.web.test_table import close_with_a_worse_sum, opened

SCREENS = (375, 553), (667, 375), (1440, 810)
BOTS = "Maximilienne de Montmorency", "Aurora", "Wolfgang Amadeus", "Vega", "Cirrus", "Luna", "Zephyr"
ROUNDS = 12


def faults_of(visitor, moment, in_sight):
    """`in_sight` selects what must show without scrolling."""
    page, faults = visitor.page, []
    for width, height in SCREENS:
        visitor.resize(width, height)
        name = f"{moment}-{page.locator('html').get_attribute('lang')}-{width}x{height}"
        found = page.evaluate(CLIPPED) + page.evaluate(MISPLACED)
        if in_sight:
            found += [f"{text} is out of sight" for text in page.evaluate(OUT_OF_SIGHT, in_sight)]
        faults += [f"{name}: {fault}" for fault in found]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}.png"))
    return faults


@pytest.mark.parametrize("seats", [2, 4, 8])
def test_no_number_or_prompt_is_clipped_late_in_a_long_game(server, visit, seats):
    rules = {"targetScore": 1000, "maxRounds": ROUNDS, "hints": True, "turnTimeout": "500s", "presence": True}
    game = Game(server, [person("Ana"), *map(bot, BOTS[: seats - 1])], rules=rules, seed="long")
    game.play_until("ana", lambda view: view["round"] == ROUNDS and view["phase"] == "PHASE_CHOOSING")
    visitors = [visit(game.link("ana"), locale=language) for language in ("en", "fr")]
    faults = []

    def check(moment, ready, *, click=None, in_sight=None):
        for visitor in visitors:
            if click:
                visitor.page.locator(click).first.click()
            expect(visitor.page.locator(ready).first).to_be_visible()
            faults.extend(faults_of(visitor, f"{seats}-{moment}", in_sight))

    check("choosing", ".stack[aria-disabled=false]")
    view = game.play_until(
        "ana", lambda view: view["phase"] == "PHASE_HOLDING" and view["players"][0]["grid"][5].get("value")
    )
    assert "outcome" not in view
    check("holding", ".near [aria-disabled=false]")
    check("hint", "[data-hint]", click=".compact")
    check("sheet", ".sheet td", click=".tools .tool", in_sight=".totals td, .totals + tr td")
    for visitor in visitors:
        expect(visitor.dialog.locator("tbody tr")).to_have_count(ROUNDS)
        visitor.page.keyboard.press("Escape")
    game.play_until("ana", lambda view: "outcome" in view)
    check("count", "dialog.count", in_sight=".points, .so-far")
    check("ending", "dialog.ending", click="dialog .primary", in_sight=".standings strong")
    check("replay", ".replay", click="dialog .actions button")
    check("advice", "[data-hint]", click=".compact")
    for visitor in visitors:
        visitor.page.get_by_role("slider").press("End")
    check("last-step", ".seat[data-winner]")
    assert not faults


def test_the_longest_prompts_fit_beside_a_clock_and_a_button(server, visit):
    rules = {"presence": True, "hints": True, "turnTimeout": "500s", "maxTimeouts": 3, "maxAway": "500s"}
    game = Game(server, [person(name) for name in ("Ana", *BOTS[:3])], rules=rules | {"botDelay": "10s"})
    visitors = [visit(game.link("ana"), locale=language) for language in ("en", "fr")]
    faults = []

    def check(moment, ready):
        for visitor in visitors:
            expect(visitor.page.locator(ready).first).to_be_visible()
            faults.extend(faults_of(visitor, moment, None))

    game.open("ana", "aurora")
    check("waiting", ".near:not([data-awaited])")
    game.post(":setAway", playerId="ana", away=True)
    check("away", ".near [data-status=away]")
    assert not faults


def test_the_check_would_notice(server, visit):
    ana = visit(opened(server).link("ana"))
    ana.page.locator(".near .facts").evaluate("facts => facts.style.width = '2px'")
    ana.page.locator(".prompt").evaluate("prompt => prompt.style.height = '9px'")
    assert {'"0" leaves facts', '"Your turn" leaves prompt'} <= set(ana.page.evaluate(CLIPPED))


def test_an_open_sheet_gets_the_new_totals_and_marks_a_doubled_round(server, visit):
    game = close_with_a_worse_sum(server, targetScore=500)
    ana = visit(game.link("ana"))
    ana.button("Scores").click()
    sheet = ana.page.locator("dialog.scores")
    expect(sheet.locator("tbody td")).to_have_text(["0", "0"])
    game.turn_up("ben", 11)
    expect(sheet.locator("tbody td")).to_have_text(["152", "30", "152*", "30"])
    expect(sheet).to_contain_text("* Doubled")


def test_the_sheet_marks_the_doubling_of_a_round_that_the_page_never_saw(server, visit):
    tiny = {"rows": 1, "columns": 2, "openingCards": 1, "lastTurns": "LAST_TURNS_NOBODY"}
    game = Game(server, [person("Ana"), person("Ben")], rules=tiny, decks=[{"cards": [5, 4, 1, 2]}] * 2)
    for _ in range(2):
        game.move("ana", reveal=0)
        game.move("ben", reveal=0)
        game.turn_up("ana", 1)
    game.move("ana", reveal=0)
    ana = visit(game.link("ana"))
    ana.button("Scores").click()
    expect(ana.dialog.locator("tbody td")).to_have_text(["36", "6", "18*", "3", "18*", "3"])
    ana.check_accessibility()


def test_the_sum_on_a_plate_has_a_label(server, visit):
    ana = visit(opened(server).link("ana"))
    showing = ana.seat("Ana").locator(".showing")
    expect(showing).to_have_text("Showing 21")
    expect(showing.locator(".word")).to_have_css("clip-path", "none")
    ana.resize(375, 553)
    expect(ana.seat("Ben").locator(".showing .icon")).to_be_visible()
