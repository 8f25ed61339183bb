"""What the table shows of a game, on stacked decks."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.host import Game, bot, person, stacked
from tests.web.visitor import says

MINUS = "\N{MINUS SIGN}"
MARKUP = "<img src=x onerror=alert(1)><b>"
# Ana starts, and has two cards of a column of nines.
ANA = [9, 12, 1, 2, 9, 3, 4, 5, 6, 7, 8, 10]
BEN = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


def opened(server, then=(9,), **rules):
    game = Game(server, [person("Ana"), person("Ben")], rules=rules, decks=stacked(ANA, BEN, then=list(then)))
    game.open("ana", "ben")
    return game


def test_a_drawn_card_is_nowhere_in_the_pages_of_the_others_or_their_traffic(server, visit):
    game = opened(server, then=[9, -2])
    ana, ben, spectator = (visit(game.link(player)) for player in ("ana", "ben", ""))
    for visitor in ana, ben, spectator:
        visitor.button("API").click()  # the panel prints what the page receives

    def traces(visitor):
        content = visitor.page.content()
        return [f"{MINUS}2" in content, '"-2"' in content, ": -2" in content, -2 in visitor.numbers_heard()]

    ana.make({"draw": {}})
    expect(ana.hand).to_have_accessible_name(f"In hand: {MINUS}2")
    assert all(traces(ana))
    for other in ben, spectator:
        for _ in "as it happens", "after a reload":
            expect(other.hand).to_have_accessible_name("In hand: face down")
            assert not any(traces(other))
            other.page.reload()


def test_only_legal_moves_can_be_clicked(server, visit):
    game = opened(server)
    ana, ben = visit(game.link("ana")), visit(game.link("ben"))
    expect(ben.prompt).to_contain_text(says("Ana is playing"))
    expect(ben.seat("Ana")).to_have_attribute("aria-current", "true")
    expect(ben.page.locator(".slot[aria-disabled=false]")).to_have_count(0)
    ben.draw_pile.dispatch_event("click")
    ana.make({"draw": {}})
    expect(ana.open_cards).to_have_count(12)
    ana.click(ana.discard_pile)
    expect(ana.open_cards).to_have_count(10)
    assert not [url for url in ben.urls if url.endswith("/moves")]


def test_a_column_is_seen_to_clear(server, visit):
    game = opened(server, then=[6, 6, 6, 9])
    ben = visit(game.link("ben"), reduced_motion="no-preference")
    expect(ben.prompt).to_contain_text(says("Ana is playing"))
    game.turn_up("ana", 4)
    game.turn_up("ben", 2)
    game.move("ana", draw={})
    game.move("ana", keepDrawn=8)
    expect(ben.journal).to_contain_text(says("Ana clears a column of 9s"))
    expect(ben.discard_pile).to_have_accessible_name("Discard pile: 9")
    assert ben.faces("Ana")[::4] == ["none"] * 3


def close_with_a_worse_sum(server, **rules):
    """Ana turns up all her cards, and Ben has his last turn."""
    game = opened(server, **rules)
    for position in range(2, 11):
        game.turn_up("ana", position)
        game.turn_up("ben", position)
    game.turn_up("ana", 11)
    return game


def test_the_last_turn_is_announced_and_the_doubling_explained(server, visit):
    ben = visit(close_with_a_worse_sum(server).link("ben"))
    expect(ben.prompt).to_contain_text("Your last turn!")
    expect(ben.seat("Ana").get_by_role("img", name="Closed the round")).to_be_visible()
    ben.make({"draw": {}})
    ben.make({"discardDrawn": 11})
    expect(ben.dialog).to_contain_text(says("Ana closed with 76, but Ben has 30"))
    expect(ben.dialog).to_contain_text("76 is doubled to 152")
    ben.check_accessibility()
    ben.button("See the result").click()
    expect(ben.dialog).to_have_accessible_name("You win!")
    ben.check_accessibility()


def test_the_countdown_follows_the_server_whatever_the_clock_of_the_device_says(server, visit):
    ana = visit(opened(server, turnTimeout="500s").link("ana"))
    ana.page.clock.set_system_time("2001-01-01")
    ana.page.reload()
    expect(ana.page.get_by_role("timer")).to_have_text(re.compile(r"^(8:[012]|7:\d)\d$"))


def test_a_timeout_is_told(server, visit):
    spectator = visit(opened(server, turnTimeout="0.5s", openingTimeout="60s").link())
    expect(spectator.journal).to_contain_text("ran out of time")


def test_hints_are_offered_only_where_allowed(server, visit):
    with_hints, without = (visit(opened(server, hints=hints).link("ana")) for hints in (True, False))
    with_hints.button("Hint").click()
    expect(with_hints.prompt).to_contain_text("Hint: ")
    expect(with_hints.page.locator("[data-hint]").first).to_be_visible()
    expect(without.prompt).to_contain_text("Your turn")
    expect(without.button("Hint")).to_be_hidden()


def test_a_move_whose_answer_is_lost_is_made_once(server, visit):
    game = opened(server)
    ana = visit(game.link("ana"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    ana.page.route("**/moves", lose_the_answer, times=1)
    ana.make({"takeDiscard": 2})
    wait_until(lambda: '"duplicate":true' in ana.heard)
    assert game.view()["version"] == 6
    ana.excuse("ERR_FAILED")


def test_leaving_hands_the_seat_to_a_bot_until_the_last_person_leaves(server, visit):
    game = opened(server)
    ana, ben = visit(game.link("ana")), visit(game.link("ben"))
    ana.button("Leave").click()
    expect(ana.dialog).to_contain_text("A bot plays your seat")
    ana.dialog.get_by_role("button", name="Leave").click()
    expect(ana.prompt).to_contain_text("You left")
    assert game.view()["players"][0]["forfeited"]
    expect(ben.seat("Ana").get_by_role("img", name="left", exact=True)).to_be_visible()
    ben.button("Leave").click()
    expect(ben.dialog).to_contain_text("You are the last person at the table, so the game ends")
    ben.dialog.get_by_role("button", name="Leave").click()
    expect(ben.dialog).to_contain_text("Everyone left.")


def test_the_prompt_counts_the_cards_of_the_opening(server, visit):
    ana = visit(Game(server, [person("Ana"), person("Ben")]).link("ana"))
    for position, prompt in enumerate(["Turn up two cards", "Turn up one more"]):
        expect(ana.prompt).to_contain_text(prompt)
        ana.make({"reveal": position})
    expect(ana.prompt).to_contain_text(says("Waiting for Ben"))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_name_made_of_html_stays_text(server, visit, language):
    players = [{"playerId": "ana", "displayName": MARKUP}, bot("Max") | {"displayName": MARKUP}]
    game = Game(server, players, rules={"maxRounds": 1})
    ana = visit(game.link("ana"), locale=language)
    expect(ana.seat(MARKUP)).to_have_count(2)
    game.play_until("ana", lambda view: "outcome" in view)
    for dialog in ".count", ".ending":
        expect(ana.page.locator(f"dialog{dialog}")).to_contain_text(MARKUP)
        expect(ana.page.locator("main img, dialog img, b")).to_have_count(0)
        ana.page.keyboard.press("Escape")
    expect(ana.journal).to_contain_text(MARKUP)
