"""No click, tap or key makes a move that the player did not mean."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.friends import game_of
from tests.web.host import Game, person, stacked
from tests.web.test_table import close_with_a_worse_sum, opened
from tests.web.visitor import says

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}


def moves_sent(visitor):
    return sum(url.endswith("/moves") for url in visitor.urls)


@contextmanager
def timers_stopped(visitor, button):
    """Stops the page's timers once the button takes taps, so that a slow machine cannot outlast a pause of taps."""
    clock = visitor.page.clock
    clock.install()
    # A timer that began before the clock was installed cannot be stopped, and hovering waits until it has run out.
    button.hover()
    clock.pause_at(time.time() + 10)
    yield
    clock.resume()


def double_tap(visitor, button):
    """The second tap lands on whatever has come to lie there."""
    with timers_stopped(visitor, button):
        box = button.bounding_box()
        for _ in range(2):
            visitor.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_hint_rings_only_the_next_click_and_follows_the_players_choice(server, visit):
    decks = stacked([0, 1, 2, 3] * 3, [-1, -1, *[5] * 10], then=[9, 12])
    game = Game(server, [person("Ana"), person("Ben")], rules={"hints": True}, decks=decks)
    game.open("ana", "ben")
    ana = visit(game.link("ana"))
    ringed = ana.page.locator("[data-hint]")
    ana.make({"draw": {}})
    expect(ana.prompt).to_contain_text("Swap the 12")
    ana.button("Hint").click()
    for _ in "at first", "after taking the click back":
        expect(ana.prompt).to_contain_text("Hint: put it on the discard pile.")
        expect(ringed).to_have_accessible_name("Discard pile: 9")
        ringed.press("Enter")
        expect(ana.prompt).to_contain_text("Hint: turn up row")
        ana.page.keyboard.press("Escape")
    ringed.click()
    expect(ana.prompt).to_contain_text("Hint: turn up row")
    ringed.click()
    expect(ana.journal).to_contain_text(says("Ana discards 12"))


def test_a_click_on_the_discard_pile_counts_while_the_drawn_card_is_on_its_way(server, visit):
    ana = visit(opened(server, then=[9, 12]).link("ana"), reduced_motion="no-preference")
    held = ana.hold("**/moves")
    ana.make({"draw": {}})
    ana.discard_pile.click(force=True)
    expect(ana.discard_pile).to_have_attribute("data-pending", "true")
    ana.wait_for(lambda: held)[0].continue_()
    ana.click(ana.cards.nth(5))
    assert ana.wait_for(lambda: held[1:])[0].request.post_data_json["move"] == {"discardDrawn": 5}
    held[1].continue_()
    expect(ana.journal).to_contain_text(says("Ana discards 12"))


def test_a_click_on_a_card_before_the_drawn_one_shows_is_plainly_refused(server, visit):
    ana = visit(opened(server).link("ana"))
    held = ana.hold("**/moves")
    ana.make({"draw": {}})
    assert ana.cards.nth(5).evaluate("card => (card.click(), card.hasAttribute('data-refused'))")
    ana.wait_for(lambda: held)[0].continue_()
    expect(ana.prompt).to_contain_text("Swap the")
    assert moves_sent(ana) == 1


def test_a_double_click_on_the_discard_pile_is_one_click(server, visit):
    ana = visit(opened(server).link("ana"))
    expect(ana.prompt).to_contain_text("Your turn")
    ana.discard_pile.dblclick()
    expect(ana.prompt).to_contain_text("Pick the card that the 9 replaces.")


def test_holding_enter_on_the_draw_pile_only_draws(server, visit):
    ana = visit(opened(server).link("ana"))
    keyboard = ana.page.keyboard
    expect(ana.prompt).to_contain_text("Your turn")
    keyboard.press("Tab")
    ana.draw_pile.focus()
    keyboard.down("Enter")
    expect(ana.cards.first).to_be_focused()
    for _ in range(5):
        keyboard.down("Enter")
    keyboard.up("Enter")
    expect(ana.open_cards).to_have_count(12)
    assert moves_sent(ana) == 1


def at_one_instant(visitor, *events):
    """Returns a function that sends the events, always with one time stamp, however slow the machine."""
    session, now = visitor.page.context.new_cdp_session(visitor.page), time.time()

    def send():
        for method, fields in events:
            session.send(f"Input.{method}", fields | {"timestamp": now})

    return send


def test_a_second_press_of_enter_does_not_keep_the_drawn_card(server, visit):
    ana = visit(opened(server).link("ana"))
    enter = {"key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}
    press = at_one_instant(ana, *(("dispatchKeyEvent", enter | {"type": kind}) for kind in ("keyDown", "keyUp")))
    expect(ana.prompt).to_contain_text("Your turn")
    ana.page.keyboard.press("Tab")
    ana.draw_pile.focus()
    press()
    expect(ana.cards.first).to_be_focused()
    press()
    assert ana.page.locator("[data-pending]").count() == 0
    assert moves_sent(ana) == 1


def test_a_click_that_was_refused_can_be_made_again_at_once(server, visit):
    game = opened(server)
    ben = visit(game.link("ben"))
    expect(ben.prompt).to_contain_text(says("Ana is playing"))
    ben.discard_pile.hover(force=True)
    box = ben.discard_pile.bounding_box()
    mouse = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1}
    click = at_one_instant(
        ben, *(("dispatchMouseEvent", mouse | {"type": kind}) for kind in ("mousePressed", "mouseReleased"))
    )
    click()
    game.turn_up("ana", 2)
    expect(ben.prompt).to_contain_text("Your turn")
    click()
    expect(ben.prompt).to_contain_text("Pick the card that the")


def test_the_opening_refuses_a_third_card_while_two_are_on_their_way(server, visit):
    ana = visit(Game(server, [person("Ana"), person("Ben")]).link("ana"))
    ana.hold("**/moves")
    for position in range(3):
        ana.make({"reveal": position})
    assert ana.page.locator("[data-pending]").count() == 2


def test_a_tap_on_a_pile_just_after_a_dialog_is_plainly_refused(server, visit):
    ana = visit(opened(server).link("ana"))
    box = ana.discard_pile.bounding_box()
    ana.button("Scores").click()
    with timers_stopped(ana, ana.dialog.get_by_role("button", name="Close").first):
        ana.page.keyboard.press("Escape")
        expect(ana.page.locator("dialog")).to_have_count(0)
        ana.page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(ana.discard_pile).to_have_attribute("data-refused", "")
    expect(ana.prompt).to_contain_text("Draw a card")


def test_no_tap_falls_through_the_count(server, visit):
    game = close_with_a_worse_sum(server, targetScore=500)
    game.turn_up("ben", 11)
    ana = visit(game.link("ana"), **PHONE)
    ana.page.evaluate("window.tapped = []; addEventListener('click', ({ target }) => tapped.push(target.localName))")
    double_tap(ana, ana.button("Next round"))
    expect(ana.dialog).to_be_hidden()
    assert set(ana.page.evaluate("tapped.slice(1)")) <= {"html"}
    ana.make({"reveal": 0})
    expect(ana.prompt).to_contain_text("Turn up one more")
    assert moves_sent(ana) == 1


def test_no_tap_skips_the_result(server, visit):
    game = close_with_a_worse_sum(server)
    ana = visit(game.link("ana"), **PHONE)
    expect(ana.prompt).to_contain_text("Last turn")
    game.turn_up("ben", 11)
    ana.page.evaluate("window.tapped = []; addEventListener('click', ({ target }) => tapped.push(target.localName))")
    double_tap(ana, ana.button("See the result"))
    expect(ana.dialog).to_have_accessible_name(says("Ben wins"))
    assert set(ana.page.evaluate("tapped.slice(1)")) <= {"html"}


def test_a_move_that_is_waiting_outlasts_a_change_of_language(server, visit):
    game = opened(server)
    ana = visit(game.link("ana"))
    ana.page.route("**/moves", lambda route: route.abort())
    ana.make({"takeDiscard": 1})
    ana.button("FR: Français").click()
    expect(ana.cards.nth(1)).to_have_attribute("data-pending", "true")
    ana.page.unroute("**/moves")
    ana.wait_for(lambda: ana.faces("Ana")[1] == 9)
    assert game.view()["version"] == 6
    ana.excuse("ERR_FAILED")


def test_dealing_again_during_an_outage_deals_the_table_that_was_chosen_last(keyless_server, visit):
    host = visit(keyless_server.http)
    host.page.route("**/v1/games", lambda route: route.abort())
    host.button("Deal the cards").click()
    expect(host.notice).to_contain_text("No answer from the server")
    host.button("Add a bot").click()
    host.button("Deal the cards").click()
    host.page.unroute("**/v1/games")
    assert len(game_of(host, keyless_server).view()["players"]) == 4
    host.excuse("ERR_FAILED")
