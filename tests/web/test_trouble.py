"""Servers that fail or hang, and browsers that lack something."""

import pytest
from playwright.sync_api import expect

from tests.support.processes import Replica
from tests.web.test_table import opened


@pytest.mark.parametrize("code", [429, 500, 520])
def test_a_watch_that_a_proxy_refuses_once_is_tried_again(server, visit, code):
    def refuse_once(page):
        page.route("**/*:watch*", lambda route: route.fulfill(status=code, body="<h1>Not now</h1>"), times=1)

    game = opened(server)
    ben = visit(game.link("ben"), before=refuse_once)
    ben.wait_for(lambda: any(str(code) in fault for fault in ben.faults))
    game.turn_up("ana", 2)
    expect(ben.prompt).to_contain_text("Your turn")
    ben.excuse(str(code))


def test_the_table_needs_no_abort_signal_any(server, visit):
    game = opened(server)
    ana = visit(game.link("ana"), before=lambda page: page.add_init_script("delete AbortSignal.any"))
    assert ana.page.evaluate("AbortSignal.any") is None
    ana.make({"takeDiscard": 1})
    expect(ana.journal).to_contain_text("takes the 9 in place of 12")


def test_a_browser_that_is_too_old_is_told_so(server, visit):
    visitor = visit(server.http, before=lambda page: page.add_init_script("delete window.HTMLDialogElement"))
    expect(visitor.page.get_by_text("This browser is too old for the table")).to_be_visible()


def test_the_table_works_in_a_browser_that_refuses_storage(keyless_server, visit):
    refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
    ana = visit(keyless_server.http, before=lambda page: page.add_init_script(refuse))
    ana.button("Play against bots").click()
    ana.button("Invite").click()
    expect(ana.invitation("Spectators")).to_be_visible()


def test_a_click_shows_at_once_while_the_server_hangs(visit, running):
    server = running(Replica())
    ana = visit(opened(server).link("ana"))
    expect(ana.prompt).to_contain_text("Your turn")
    server.freeze()
    ana.make({"draw": {}})
    assert ana.draw_pile.get_attribute("data-pending") == "true"
    expect(ana.notice).to_contain_text("No answer from the server")
    assert len([url for url in ana.urls if url.endswith("/moves")]) == 1
    server.thaw()
    expect(ana.prompt).to_contain_text("Swap the")
    expect(ana.notice).to_have_text("")


def test_a_record_that_cannot_be_saved_is_told_in_the_dialog_in_the_players_language(server, visit):
    game = opened(server)
    game.post(":abort")
    ana = visit(game.link("ana"), locale="fr")
    save, notice = ana.dialog.locator(".actions button").last, ana.dialog.get_by_role("alert")
    held = ana.hold("**/record")
    save.click()
    expect(notice).to_contain_text("Le serveur ne répond pas")
    game.send("DELETE", f"/v1/games/{game.id}")
    held[0].continue_()
    expect(notice).to_have_text("La partie n\N{RIGHT SINGLE QUOTATION MARK}existe plus, ou ce lien a été remplacé.")
    ana.excuse("401", "404")
