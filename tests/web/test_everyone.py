"""Phones and desktops, the keyboard, screen readers, and both languages."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.host import Game, bot, person, stacked
from tests.web.legibility import MISPLACED

SCREENS = {"phone": (360, 640), "phone on its side": (740, 360), "desktop": (1280, 720)}


@pytest.mark.parametrize("seats", range(2, 9))
def test_the_whole_table_is_in_sight_on_any_screen(server, visit, seats):
    bots = [bot(f"A bot with a very long name, number {seat}") for seat in range(1, seats)]
    ana = visit(Game(server, [person("Ana"), *bots], rules={"hints": True, "turnTimeout": "600s"}).link("ana"))
    expect(ana.open_cards).to_have_count(12)
    for screen, (width, height) in SCREENS.items():
        ana.page.set_viewport_size({"width": width, "height": height})
        assert not ana.page.evaluate(MISPLACED), screen
        assert ana.cards.first.bounding_box()["width"] >= 40, screen
        if seats in (2, 8):
            ana.check_accessibility()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_axe_finds_nothing_serious_in_the_lobby_and_the_rules(server, visit, language):
    visitor = visit(server.http, locale=language)
    visitor.page.locator("summary").click()
    visitor.check_accessibility()
    visitor.button({"en": "Rules", "fr": "Règles"}[language]).click()
    visitor.check_accessibility()


def test_axe_would_notice(server, visit):
    visitor = visit(server.http)
    visitor.button("Play against bots").evaluate("button => button.replaceChildren()")
    with pytest.raises(AssertionError, match="button-name"):
        visitor.check_accessibility()


def test_a_turn_can_be_played_by_keyboard_and_followed_by_ear(server, visit):
    game = Game(server, [person("Ana"), person("Ben")], decks=stacked([12, 11] * 6, [1, 2] * 6, then=[5, 3]))
    game.open("ben")
    ana = visit(game.link("ana"))
    focus, press = ana.page.locator(":focus"), ana.page.keyboard.press
    expect(ana.open_cards).to_have_count(12)
    wait_until(lambda: press("Tab") or ana.cards.first.evaluate("card => card === document.activeElement"))
    expect(focus).to_have_accessible_name("face down, row 1, column 1")
    press("Enter")
    expect(ana.cards.first).to_have_accessible_name("12, row 1, column 1")
    press("ArrowDown")
    press("Space")
    expect(ana.prompt).to_contain_text("Draw a card, or take the 5")
    expect(focus).to_have_accessible_name("Draw a card")
    press("Enter")
    expect(ana.prompt).to_contain_text("Swap the 3")
    expect(focus).to_have_accessible_name(re.compile("row ., column ."))
    press("Space")
    expect(ana.journal).to_contain_text("keeps 3 in place of")
    expect(ana.seat("Ben").get_by_role("img")).to_have_accessible_name(re.compile("^Column 1: 1, face down, face down"))


def test_the_language_is_the_browsers_until_another_is_chosen(server, visit):
    ana = visit(Game(server, [person("Ana"), person("Ben")]).link("ana"), locale="fr-CA")
    expect(ana.button("Piocher une carte")).to_be_visible()
    expect(ana.page.locator("html")).to_have_attribute("lang", "fr")
    ana.button("EN: English").click()
    ana.page.reload()
    expect(ana.button("Draw a card")).to_be_visible()
    expect(ana.page.locator("html")).to_have_attribute("lang", "en")
