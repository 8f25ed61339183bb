"""/docs, in a real browser."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from skyjo.transport.methods import METHODS
from tests.support.processes import API_KEY, environment

MARKUP = "<img src=x onerror=alert(1)>'"


@pytest.fixture
def docs(browser, server):
    """The page, which must raise no error, keep to its content policy and ask no other host."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(server.http) or faults.append(request.url))
    page.goto(f"{server.http}/docs")
    yield page
    page.close()
    assert not faults


def send(docs, name, body=None):
    section = docs.locator(f"#{name}")
    if body is not None:
        section.get_by_label("Body").fill(json.dumps(body))
    section.get_by_role("button", name="Send").click()
    return section


def create_game(docs, body=None):
    docs.get_by_label("API key or token").fill(API_KEY)
    section = send(docs, "CreateGame", body)
    expect(section.locator("output")).to_have_text("200 OK")
    return section


def test_every_call_is_listed_with_the_comments_of_the_protos(docs):
    for name, method in METHODS.items():
        expect(docs.locator(f"#{name} .route")).to_contain_text(method.http_path.replace("game_id", "gameId"))
    section = docs.locator("#CreateGame")
    section.locator("summary", has_text="rules").first.click()
    section.locator("summary", has_text="doubling").click()
    expect(section).to_contain_text("DOUBLING_ALWAYS: Any sum, a negative one too.")
    expect(docs.locator("#Errors")).to_contain_text("NOT_YOUR_TURN")


def test_a_refusal_shows_its_reason(docs):
    expect(send(docs, "CreateGame").locator("output")).to_have_text("401 BAD_CREDENTIAL")


def test_the_examples_make_a_move_that_an_open_stream_shows(docs):
    create_game(docs)
    docs.get_by_label("Call as").select_option(label="Seat of ana")
    watch = send(docs, "WatchGame")
    expect(watch.locator(".answer")).to_contain_text('"viewerId": "ana"')
    expect(send(docs, "MakeMove").locator("output")).to_have_text("200 OK")
    expect(watch.locator(".answer")).to_contain_text('"actor": "ACTOR_PLAYER"')
    watch.get_by_role("button", name="Stop").click()
    expect(watch.locator("output")).to_have_text("Stopped")


def test_a_stream_says_why_it_ended(docs):
    create_game(docs)
    docs.get_by_label("Call as").select_option(label="Spectator")
    watch = send(docs, "WatchGame")
    expect(watch.locator(".event").first).to_be_visible()
    docs.get_by_label("Call as").select_option(index=0)
    send(docs, "IssueToken", {"rotate": True})
    expect(watch.locator("output")).to_have_text("The stream ended: BAD_CREDENTIAL")


def test_a_players_name_stays_text_in_the_page_and_in_the_curl_command(docs):
    section = create_game(docs, {"players": [{"playerId": MARKUP}, {"playerId": "ben"}]})
    expect(section.locator(".answer")).to_contain_text(MARKUP)
    assert docs.locator("main img, select img").count() == 0
    command = section.locator(".command").inner_text()
    assert API_KEY not in command
    expect(section.get_by_text("first set CREDENTIAL to the key or token")).to_be_visible()
    env = environment(CREDENTIAL=API_KEY, no_proxy="*")
    printed = subprocess.run(["bash", "-c", command], env=env, capture_output=True, check=True).stdout
    assert MARKUP in json.loads(printed)["seatTokens"]


def test_a_long_error_stays_in_its_box(docs):
    docs.get_by_label("API key or token").fill(API_KEY)
    answer = send(docs, "CreateGame", {"x" * 200: 1}).locator(".answer")
    expect(answer).to_contain_text("x" * 40)
    assert answer.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_the_page_fits_a_phone(docs):
    docs.set_viewport_size({"width": 360, "height": 700})
    create_game(docs)
    assert docs.evaluate("document.documentElement.scrollWidth") <= 360
