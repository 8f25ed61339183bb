"""Starting a game, its links, and the panel that shows the page's requests."""

import json
import re
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.docs import readers_environment
from tests.support.processes import API_KEY
from tests.web.friends import deal_for_friends, game_of
from tests.web.host import Game, person


def test_one_click_starts_a_game_on_a_server_without_a_key(visit, keyless_server):
    newcomer = visit(keyless_server.http)
    newcomer.button("Play against bots").click()
    expect(newcomer.prompt).to_contain_text("Turn up two cards")
    expect(newcomer.page.locator(".seat")).to_have_count(3)


def test_a_key_is_asked_for_and_kept_nowhere(server, visit):
    host = visit(server.http)
    host.button("API").click()
    host.button("Play against bots").click()
    host.enter_key("not the key")
    expect(host.dialog).to_contain_text("does not know this key")
    host.check_accessibility()
    host.enter_key(API_KEY)
    expect(host.prompt).to_contain_text("Turn up two cards")
    expect(host.page.get_by_role("group", name="curl", exact=True)).to_contain_text("$SKYJO_API_KEY")
    stored = host.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert API_KEY not in host.page.content() + host.page.url + stored
    host.excuse("401")


def test_a_token_typed_as_the_key_is_asked_for_again(server, visit):
    token = Game(server, [person("Ana"), person("Ben")]).post(":issueToken", playerId="ana")["token"]
    host = visit(server.http)
    host.button("Play against bots").click()
    host.enter_key(token)
    expect(host.dialog).to_contain_text("does not know this key")
    host.enter_key(API_KEY)
    expect(host.prompt).to_contain_text("Turn up two cards")
    host.excuse("401", "403")


def test_the_rules_in_the_lobby_tell_of_the_last_turns_and_the_end(server, visit):
    newcomer = visit(server.http)
    newcomer.button("Rules").click()
    expect(newcomer.dialog).to_contain_text("Everyone else then has one last turn.")
    expect(newcomer.dialog).to_contain_text("The game ends when a total reaches 100. The lowest wins.")


def test_friends_get_presence_a_break_and_a_stand_in_without_choosing_them(keyless_server, visit):
    host = visit(keyless_server.http)
    deal_for_friends(host, "Ana", "Ben")
    rules = game_of(host, keyless_server).view()["rules"]
    assert (rules["presence"], rules["roundBreak"], rules["onMaxTimeouts"]) == (True, "30s", "ON_MAX_TIMEOUTS_AWAY")


def test_the_clock_for_the_opening_runs_without_a_clock_for_a_turn(keyless_server, visit):
    host = visit(keyless_server.http)
    host.page.get_by_text("More rules").click()
    host.page.get_by_label("Clock for the opening").select_option(label="2 min")
    host.button("Deal the cards").click()
    expect(host.page.get_by_role("timer")).to_have_text(re.compile(r"2:00|1:\d\d"))
    assert "turnTimeout" not in game_of(host, keyless_server).view()["rules"]


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ({"Name of seat 1": "Ana", "Name of seat 3": " ana\N{ZERO WIDTH SPACE}"}, "Another seat has this name."),
        ({"Rows": "1", "Columns": "2"}, "At least one card of the grid must stay hidden."),
    ],
    ids=["one name twice", "no card left to hide"],
)
def test_the_form_names_what_cannot_be_dealt(keyless_server, visit, entries, complaint):
    host = visit(keyless_server.http)
    host.page.get_by_text("More rules").click()
    for label, value in entries.items():
        host.page.get_by_label(label, exact=True).fill(value)
    host.button("Deal the cards").click()
    assert host.page.locator("input:invalid:focus").evaluate("input => input.validationMessage") == complaint
    assert not [url for url in host.urls if "/v1/" in url]


def test_a_default_name_gives_way_to_one_that_was_typed(keyless_server, visit):
    host = visit(keyless_server.http)
    host.page.get_by_label("Name of seat 1").fill("Nimbus")
    host.button("Deal the cards").click()
    names = [player["displayName"] for player in game_of(host, keyless_server).view()["players"]]
    assert names == ["Nimbus", "Aurora", "Mistral"]


def test_every_choice_of_the_form_reaches_the_game(server, visit):
    host = visit(server.http)
    for _ in range(5):
        host.button("Add a bot").click()
    expect(host.button("Add a person")).to_be_disabled()
    host.page.get_by_text("More rules").click()
    numbers = {
        "Play to": "50",
        "Rounds at most": "4",
        "Timeouts in a row": "3",
        "Rows": "2",
        "Columns": "3",
        "Cards turned up": "1",
        "score times": "3",
        "extra points": "10",
    }
    for label, value in numbers.items():
        host.page.get_by_role("spinbutton", name=label).fill(value)
    choices = {
        "Who plays seat 8": "Expert bot",
        "Clock for a turn": "30 s",
        "Clock for the opening": "10 min",
        "Pace of the bots": "Quick",
        "Who starts later rounds": "Whoever closed the last round",
        "A closer who is not the lowest": "Doubles any score",
        "Who still plays after the closing": "Nobody",
        "Time to read a count": "1 min",
        "Equal cards that leave": "Columns and rows",
    }
    for label, choice in choices.items():
        host.page.get_by_label(label).select_option(label=choice)
    host.page.get_by_label("Allow hints").uncheck()
    host.button("Deal the cards").click()
    with host.page.expect_response(lambda response: response.url.endswith("/v1/games") and response.ok) as created:
        host.enter_key(API_KEY)
    view = Game(server, game_id=created.value.request.post_data_json["gameId"]).view()
    assert [player.get("bot") for player in view["players"]] == [None, *["BOT_LEVEL_NORMAL"] * 6, "BOT_LEVEL_EXPERT"]
    assert view["rules"] == {
        "onMaxTimeouts": "ON_MAX_TIMEOUTS_AWAY",
        "roundBreak": "60s",
        "onLeave": "ON_LEAVE_PLAY_ON",
        "presence": False,
        "maxStandInTurns": 0,
        "targetScore": 50,
        "maxRounds": 4,
        "maxTimeouts": 3,
        "turnTimeout": "30s",
        "openingTimeout": "600s",
        "botDelay": "0.300s",
        "starter": "STARTER_PREVIOUS_CLOSER",
        "doubling": "DOUBLING_ALWAYS",
        "lastTurns": "LAST_TURNS_NOBODY",
        "hints": False,
        "rows": 2,
        "columns": 3,
        "openingCards": 1,
        "clearing": "CLEARING_COLUMNS_AND_ROWS",
        "closerMultiplier": 3,
        "closerPoints": 10,
    }
    host.button("Invite").click()
    host.check_accessibility()
    spectator = visit(host.invitation("Spectators").input_value())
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
    expect(ana.page).to_have_title("● Your turn · Skyjo")
    game.post(":issueToken", playerId="ana", rotate=True)
    expect(ana.page.get_by_role("heading")).to_have_text("This link does not open a game")
    expect(ana.page).to_have_title("Skyjo")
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


def test_the_panel_remembers_its_grpc_address(server, visit):
    ana = visit(Game(server, [person("Ana"), person("Ben")]).link("ana"))
    ana.button("API").click()
    ana.page.get_by_label("gRPC address").fill(server.grpc)
    ana.page.reload()
    ana.button("API").click()
    expect(ana.page.get_by_role("group", name="grpcurl")).to_contain_text(server.grpc)


def test_the_page_allows_nothing_inline_and_nothing_from_elsewhere(server):
    policy = httpx.get(server.http, trust_env=False).headers["content-security-policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}
