"""Games with house rules."""

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.host import Game, person, stacked
from tests.web.visitor import says

MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"
RULES = {
    "rows": 2,
    "columns": 3,
    "openingCards": 3,
    "clearing": "CLEARING_COLUMNS_AND_ROWS",
    "closerMultiplier": 3,
    "closerPoints": 10,
}
# Ana opens a row of 7s, and Ben a column of 1s. He later draws a 2 for what is left of his first row.
DECKS = stacked([7, 7, 7, 5, 9, 12], [1, 4, 2, 1, 3, 0], then=[8, 10, 10, 10, 2, 11, 11])
BACK, NONE = "back", "none"


def grid(top, bottom):
    return [*top, NONE, *bottom, NONE, *[NONE] * 4]


DEALT = grid([BACK] * 3, [BACK] * 3)


def dealt(server):
    return Game(server, [person("Ana"), person("Ben")], rules=RULES, decks=DECKS)


def test_a_round_is_played_counted_and_replayed(server, visit):
    game = dealt(server)
    ana = visit(game.link("ana"), viewport={"width": 375, "height": 667}, reduced_motion="no-preference")
    expect(ana.prompt).to_contain_text("Turn up three cards")
    expect(ana.open_cards).to_have_count(6)
    expect(ana.page.locator(".seat .slot:visible")).to_have_count(12)
    # Each click comes before the answer to the one before it.
    ana.cards.evaluate_all("slots => slots.slice(0, 3).forEach(slot => slot.click())")
    expect(ana.prompt).to_contain_text("Everyone turns up three cards")
    for position in 0, 1, 4:
        game.move("ben", reveal=position)
    expect(ana.journal).to_contain_text(says("Ana clears a row of 7s! Ben clears a column of 1s!"))

    bens_turns = {"discardDrawn": 2}, {"keepDrawn": 1}, {"discardDrawn": 6}
    for position, bens_move in zip((4, 5, 6), bens_turns, strict=True):
        ana.make({"draw": {}})
        ana.make({"discardDrawn": position})
        wait_until(lambda: game.view()["currentPlayerId"] == "ben")
        game.move("ben", draw={})
        game.move("ben", **bens_move)
    expect(ana.dialog).to_contain_text(f"so the score is 26 {TIMES} 3 + 10 = 88.")
    expect(ana.dialog.locator(".points")).to_have_text([f"26 {TIMES} 3 + 10 +88", "+3"])
    ana.check_accessibility()
    ana.button("Next round").click()

    game.post(":abort")
    expect(ana.dialog.locator(".standings strong")).to_have_text(["88", "3"])
    ana.button("Step through").click()
    slider = ana.page.get_by_role("slider")
    for step, told, anas, bens in [
        (1, "Round 1 is dealt", DEALT, DEALT),
        (7, "clears a row of 7s", grid([NONE] * 3, [BACK] * 3), grid([NONE, 4, BACK], [NONE, BACK, BACK])),
        (15, "clears a row of 2s", grid([NONE] * 3, [5, 9, BACK]), grid([NONE] * 3, [NONE, BACK, BACK])),
        (19, f"26 {TIMES} 3 + 10 = 88", grid([NONE] * 3, [5, 9, 12]), grid([NONE] * 3, [NONE, 3, 0])),
        (20, "Round 2 is dealt", DEALT, DEALT),
    ]:
        slider.fill(str(step - 1))
        expect(ana.prompt).to_contain_text(told)
        wait_until(lambda faces=(anas, bens): (ana.faces("Ana"), ana.faces("Ben")) == faces)


@pytest.mark.parametrize(
    ("language", "button", "sentences"),
    [
        ("en", "Rules", ["your six cards", "three of them", "or a row", "zero by 3. Gets 10 more", "in the opening"]),
        ("fr", "Règles", ["vos six cartes", "retourner trois", "ou une ligne", "par 3. Prend 10 points", "ouverture"]),
    ],
    ids=["en", "fr"],
)
def test_the_help_tells_the_rules_of_the_game_at_hand(server, visit, language, button, sentences):
    ana = visit(dealt(server).link("ana"), locale=language)
    ana.button(button).click()
    for sentence in sentences:
        expect(ana.dialog).to_contain_text(sentence)
    expect(ana.dialog).not_to_contain_text("doubl", ignore_case=True)


def test_the_count_explains_each_kind_of_penalty(server, visit):
    """Ana closes a grid of two cards, and Ben has the other two."""
    page = visit(server.http).page
    for cards, rules, verdict, points in [
        ([5, 4, 1, 2], {"closerMultiplier": 1, "closerPoints": 20}, "the score is 9 + 20 = 29", "9 + 20 +29"),
        ([5, 4, 1, 2], {"closerMultiplier": 1}, "this game has no penalty for that", "+9"),
        ([0, -1, -2, -1], {"closerPoints": 5}, f"the score is {MINUS}1 + 5 = 4", f"{MINUS}1 + 5 +4"),
        ([0, -1, -2, -1], {"closerMultiplier": 3}, "only a score above zero is multiplied", f"{MINUS}1"),
        ([5, 0, 4, 3], {"closerPoints": 5}, "the lowest of the round: no penalty", "+5"),
    ]:
        tiny = {"rows": 1, "columns": 2, "openingCards": 1, "lastTurns": "LAST_TURNS_NOBODY"}
        game = Game(server, [person("Ana"), person("Ben")], rules=tiny | rules, decks=[{"cards": cards}])
        game.move("ana", reveal=0)
        game.move("ben", reveal=0)
        game.turn_up("ana", 1)
        page.goto(game.link("ana"))
        expect(page.locator("#verdict")).to_contain_text(verdict)
        expect(page.locator(".points").first).to_have_text(points)
        expect(page.get_by_role("status")).to_contain_text("Turn up one card")
