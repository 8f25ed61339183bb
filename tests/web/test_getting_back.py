"""A closed tab, a late friend or a walk away from the table loses nobody their game."""

import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.support.processes import API_KEY
from tests.web.friends import deal_for_friends, game_of
from tests.web.host import Game, bot, person
from tests.web.test_table import close_with_a_worse_sum, opened
from tests.web.visitor import says

HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def reopen(visit, visitor, url):
    """Closes the visitor's tab, and opens another in the same browser."""
    again = visit(url, beside=visitor)
    visitor.page.close()
    return again


def test_the_hosts_own_link_brings_back_invite_with_the_friends_links_first(server, visit):
    ana = visit(server.http)
    deal_for_friends(ana, "Ana", "Ben")
    ana.enter_key(API_KEY)
    own_link = ana.invitation("Ana").input_value()
    ana.excuse("401")

    ana = reopen(visit, ana, own_link)
    ana.button("Invite").click()
    links = ana.dialog.get_by_role("textbox")
    expect(links).to_have_count(3)
    for link, holder in zip(links.all(), ["Ben", "Spectators", "Ana"], strict=True):
        expect(link).to_have_accessible_name(says(holder))
    ben = visit(ana.invitation("Ben").input_value(), beside=ana)
    expect(ben.seat("Ben").locator(".role")).to_have_text("you")
    expect(ben.button("Invite")).to_be_hidden()
    assert API_KEY not in ana.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")


def test_a_withdrawn_link_is_not_handed_out_and_the_host_can_renew_one(keyless_server, visit):
    ana = visit(keyless_server.http)
    deal_for_friends(ana, "Ana", "Ben")
    first = ana.invitation("Ben").input_value()
    game_of(ana, keyless_server).post(":issueToken", playerId="p2", rotate=True)
    ana.page.reload()
    ana.button("Invite").click()
    expect(ana.dialog).to_contain_text("This link was withdrawn.")
    expect(ana.invitation("Ben")).to_have_count(0)
    renew = ana.page.get_by_role("button", name=says("New link Ben"))
    renew.click()
    second = ana.invitation("Ben").input_value()
    ben = visit(second)
    expect(ben.open_cards).to_have_count(12)

    renew.click()
    ana.button("New link").click()
    expect(ben.page.get_by_role("heading")).to_have_text("This link does not open a game")
    expect(ana.invitation("Ben")).not_to_have_value(re.compile("|".join(map(re.escape, (first, second)))))
    expect(visit(ana.invitation("Ben").input_value()).open_cards).to_have_count(12)
    for visitor in ana, ben:
        visitor.excuse("401")


def test_the_host_gets_the_links_in_another_browser_with_the_key(server, visit):
    ana = visit(Game(server, [person("Ana"), person("Ben")]).link("ana"))
    ana.button("Players").click()
    ana.button("I am the host").click()
    ana.enter_key(API_KEY)
    expect(visit(ana.invitation("Ben").input_value()).seat("Ben").locator(".role")).to_have_text("you")
    ana.excuse("401")


def test_the_lobby_lists_this_browsers_running_games_to_resume_or_forget(server, visit):
    ended, kept, forgotten = (Game(server, [person("Ana"), person(name)]) for name in ("Ben", "Cleo", "Dan"))
    ana = visit(server.http)
    for game, friend in (ended, "Ben"), (kept, "Cleo"), (forgotten, "Dan"):
        ana.page.goto(game.link("ana"))
        expect(ana.seat(friend)).to_be_visible()
    ended.post(":abort")
    ana.page.get_by_role("link", name="Skyjo: new game").click()
    games = ana.page.get_by_role("region", name="Your games").get_by_role("listitem")
    expect(games).to_have_text([says("Ana and Dan"), says("Ana and Cleo")])
    expect(games.first).to_contain_text("Round 1 · Your turn")
    ana.check_accessibility()
    for label in "Forget", "Undo", "Forget":
        games.first.get_by_role("button", name=label).click()

    ana = reopen(visit, ana, server.http)
    ana.page.get_by_role("link", name="Resume").click()
    expect(ana.seat("Cleo")).to_be_visible()


def test_a_game_with_a_clock_waits_for_the_friends(keyless_server, visit):
    ana = visit(keyless_server.http)
    ana.page.get_by_label("Clock for a turn").select_option(label="15 s")
    deal_for_friends(ana, "Ana", "Ben")
    game = game_of(ana, keyless_server)
    view = game.view()
    assert datetime.fromisoformat(view["deadline"]) - datetime.fromisoformat(view["serverTime"]) > timedelta(days=6)
    ana.button("Go to the table").click()
    expect(ana.page.get_by_role("timer")).to_be_hidden()
    game.open("p1", "p2")
    expect(ana.page.get_by_role("timer")).to_be_visible()


def test_the_table_says_who_is_awaited_and_the_host_can_seat_a_bot_pause_or_end(keyless_server, visit):
    ana = visit(keyless_server.http)
    deal_for_friends(ana, "Ana", "Ben", "Cleo")
    ben = visit(ana.invitation("Ben").input_value())
    states = ana.dialog.locator(".who small")
    expect(states).to_have_text(["connected · awaited", "not connected · awaited", "you · connected · awaited"])
    ana.button("Go to the table").click()
    game_of(ana, keyless_server).open("p1", "p2")
    for visitor in ana, ben:
        expect(visitor.prompt).to_contain_text(says("Waiting for Cleo Not connected Cleo"))
        expect(visitor.seat("Cleo").get_by_role("img", name="not connected")).to_be_visible()

    ana.button("Manage").click()
    ana.button("Pause").click()
    expect(ben.prompt).to_contain_text("The game is paused")
    ana.dialog.get_by_role("button", name="Resume").press("Enter")  # a click so soon would be a double click
    ana.button("Let a bot play: Cleo").click()
    expect(ana.button("Give the seat back: Cleo")).to_be_visible()
    expect(ben.journal).to_contain_text(says("Cleo turns up"))
    ana.button("End the game").click()
    ana.page.locator("dialog.confirm").get_by_role("button", name="End the game").click()
    for visitor in ana, ben:
        expect(visitor.dialog).to_contain_text("The host ended it.")


def test_a_timeout_brings_a_warning_and_the_next_keeps_the_game_waiting_for_a_lone_player(server, visit):
    rules = {"turnTimeout": "1.5s", "openingTimeout": "600s", "maxTimeouts": 2, "onMaxTimeouts": "ON_MAX_TIMEOUTS_AWAY"}
    game = Game(server, [person("Ana"), bot("Max")], rules=rules)
    ana = visit(game.link("ana"))
    for position in 0, 1:
        ana.make({"reveal": position})
    expect(ana.prompt).to_contain_text("You ran out of time. After 2 in a row, you count as away.")
    for _ in "as it happens", "after a reload":
        expect(ana.prompt).to_contain_text("You are away You ran out of time.")
        expect(ana.journal).to_contain_text(says("Ana ran out of time"))
        ana.page.reload()
    ana.button("I\N{RIGHT SINGLE QUOTATION MARK}m back").click()
    expect(ana.journal).to_contain_text(says("Ana is back"))
    expect(ana.prompt).to_contain_text("Your turn")


def test_among_friends_a_bot_stands_in_after_the_timeouts_and_gives_the_seat_back(server, visit):
    clock = {"turnTimeout": "3s", "openingTimeout": "600s", "maxTimeouts": 1, "onMaxTimeouts": "ON_MAX_TIMEOUTS_AWAY"}
    game = opened(server, botDelay="0.3s", **clock)
    ana = visit(game.link("ana"))
    game.play_until("ben", lambda view: view["version"] > 14 and "A bot plays your seat" in ana.prompt.inner_text())
    assert "ACTOR_BOT" in {event["actor"] for event in game.get("/events")["events"]}
    ana.button("I\N{RIGHT SINGLE QUOTATION MARK}m back").click()
    expect(ana.journal).to_contain_text(says("Ana is back"))


def test_the_ending_says_why_the_lowest_total_ranks_last(server, visit):
    game = opened(server, turnTimeout="0.1s", openingTimeout="600s", maxTimeouts=1, onLeave="ON_LEAVE_FORFEIT")
    ana = visit(game.link("ana"))
    expect(ana.dialog.locator(".standings li").last).to_contain_text("Ana ran out of time too often")
    expect(ana.dialog).to_contain_text("Whoever left ranks after those who stayed")
    expect(ana.journal).to_contain_text(says("Ana is out after too many timeouts"))


def test_the_clock_leaves_time_to_read_the_count(server, visit):
    game = close_with_a_worse_sum(server, targetScore=500, turnTimeout="50s", roundBreak="120s")
    ana = visit(game.link("ana"))
    expect(ana.prompt).to_contain_text("Last turn")
    game.turn_up("ben", 11)
    expect(ana.dialog.get_by_role("timer")).to_have_text(re.compile(r"2:\d\d"))


def test_a_hidden_tab_stays_connected_and_follows_the_game(server, visit):
    game = opened(server, presence=True)
    ana, ben = visit(game.link("ana")), visit(game.link("ben"))
    expect(ben.prompt).to_contain_text(says("Ana is playing"))
    with ben.page.expect_websocket() as opening:
        ben.page.evaluate(HIDE)
    game.turn_up("ana", 2)
    expect(ben.page).to_have_title("● Your turn · Skyjo")
    expect(ana.seat("Ben").get_by_role("img", name="connected", exact=True)).to_be_visible()
    assert not opening.value.is_closed()


def test_a_hidden_tab_whose_session_failed_polls_and_then_tries_a_session_again(server, visit):
    game, sockets = opened(server), []

    def fail_once(socket):
        sockets.append(socket.connect_to_server() if sockets else socket.close())

    ben = visit(game.link("ben"), before=lambda page: page.route_web_socket("**/v1/session", fail_once))
    expect(ben.prompt).to_contain_text(says("Ana is playing"))
    ben.page.evaluate(HIDE)
    game.turn_up("ana", 2)
    expect(ben.page).to_have_title("● Your turn · Skyjo")
    assert ben.wait_for(lambda: sockets[1:])
