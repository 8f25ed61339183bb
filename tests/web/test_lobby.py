"""Starting a game, its links, and the panel that shows the page's requests."""

import json
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.docs import readers_environment
from tests.support.processes import API_KEY, Replica
from tests.web.host import Game, person


def enter_key(visitor, key):
    visitor.page.get_by_label("API key").fill(key)
    visitor.page.keyboard.press("Enter")


def test_one_click_starts_a_game_on_a_server_without_a_key(visit, running):
    newcomer = visit(running(Replica(api_keys=None)).http)
    newcomer.button("Play against bots").click()
    expect(newcomer.prompt).to_contain_text("Turn up two cards")
    expect(newcomer.page.locator(".seat")).to_have_count(3)


def test_a_key_is_asked_for_and_kept_nowhere(server, visit):
    host = visit(server.http)
    host.button("API").click()
    host.button("Play against bots").click()
    enter_key(host, "not the key")
    expect(host.dialog).to_contain_text("does not know this key")
    host.check_accessibility()
    enter_key(host, API_KEY)
    expect(host.prompt).to_contain_text("Turn up two cards")
    expect(host.page.get_by_role("group", name="curl", exact=True)).to_contain_text("$SKYJO_API_KEY")
    stored = host.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert API_KEY not in host.page.content() + host.page.url + stored
    host.excuse("401")


def test_every_choice_of_the_form_reaches_the_game(server, visit):
    host = visit(server.http)
    for _ in range(5):
        host.button("Add a bot").click()
    expect(host.button("Add a person")).to_be_disabled()
    host.page.get_by_text("More rules").click()
    for label, value in {"Play to": "50", "Rounds at most": "4", "Timeouts in a row": "2"}.items():
        host.page.get_by_label(label).fill(value)
    choices = {
        "Who plays seat 8": "Expert bot",
        "Clock for a turn": "30 s",
        "Clock for the opening": "10 min",
        "Pace of the bots": "Quick",
        "Who starts later rounds": "Whoever closed the last round",
        "A closer who is not the lowest": "Doubles any score",
        "Who still plays after the closing": "Nobody",
    }
    for label, choice in choices.items():
        host.page.get_by_label(label).select_option(label=choice)
    host.page.get_by_label("Allow hints").uncheck()
    host.button("Deal the cards").click()
    with host.page.expect_response(lambda response: response.url.endswith("/v1/games") and response.ok) as created:
        enter_key(host, API_KEY)
    view = Game(server, game_id=created.value.request.post_data_json["gameId"]).view()
    assert [player.get("bot") for player in view["players"]] == [None, *["BOT_LEVEL_NORMAL"] * 6, "BOT_LEVEL_EXPERT"]
    assert view["rules"] == {
        "onMaxTimeouts": "ON_MAX_TIMEOUTS_LEAVE",
        "onLeave": "ON_LEAVE_PLAY_ON",
        "presence": False,
        "targetScore": 50,
        "maxRounds": 4,
        "maxTimeouts": 2,
        "turnTimeout": "30s",
        "openingTimeout": "600s",
        "botDelay": "0.300s",
        "starter": "STARTER_PREVIOUS_CLOSER",
        "doubling": "DOUBLING_ALWAYS",
        "lastTurns": "LAST_TURNS_NOBODY",
        "hints": False,
        "rows": 3,
        "columns": 4,
        "openingCards": 2,
        "clearing": "CLEARING_COLUMNS",
        "closerMultiplier": 2,
        "closerPoints": 0,
    }
    host.button("Invite").click()
    host.check_accessibility()
    spectator = visit(host.dialog.get_by_role("textbox", name="Spectators").input_value())
    expect(spectator.page.locator(".seat")).to_have_count(8)
    expect(spectator.cards).to_have_count(0)
    host.excuse("401")


@pytest.mark.parametrize("token", ["", "wrong", "é", API_KEY])
def test_a_link_without_a_token_of_the_game_says_so(server, visit, token):
    game = Game(server, [person("Ana"), person("Ben")])
    lost = visit(f"{server.http}/#game={game.id}&token={token}")
    expect(lost.page.get_by_role("heading")).to_have_text("This link does not open a game")
    lost.excuse("401")


def test_a_replaced_token_closes_its_page(server, visit):
    game = Game(server, [person("Ana"), person("Ben")])
    ana = visit(game.link("ana"))
    expect(ana.prompt).to_contain_text("Turn up two cards")
    game.post(":issueToken", playerId="ana", rotate=True)
    expect(ana.page.get_by_role("heading")).to_have_text("This link does not open a game")
    ana.excuse("401")


@pytest.mark.parametrize("program", ["curl", "grpcurl"])
def test_the_command_in_the_panel_repeats_the_last_move(server, visit, program):
    ana = visit(
        Game(server, [person("Ana"), person("Ben")]).link("ana"), permissions=["clipboard-read", "clipboard-write"]
    )
    ana.make({"reveal": 3})
    ana.button("API").click()
    expect(ana.page.get_by_role("group", name="Answer")).to_contain_text('"cardRevealed"')
    ana.page.get_by_label("gRPC address").fill(server.grpc)
    ana.check_accessibility()
    ana.button(f"Copy {program}").click()
    expect(ana.button(f"Copied {program}")).to_be_visible()
    command = ana.page.evaluate("navigator.clipboard.readText()")
    answer = json.loads(subprocess.check_output(["sh", "-c", command], env=readers_environment()))
    assert command.startswith(program)
    assert (answer["duplicate"], answer["events"][0]["cardRevealed"]["position"]) == (True, 3)


def test_the_page_allows_nothing_inline_and_nothing_from_elsewhere(server):
    policy = httpx.get(server.http, trust_env=False).headers["content-security-policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}
