"""The pages, the commands and other people's clients, through nginx as docs/deploy.md sets it up."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.processes import API_KEY, Replica, environment, free_port
from tests.support.waiting import WAIT_SECONDS, wait_until
from tests.tools.terminal.person import Person
from tests.web.friends import deal_for_friends
from tests.web.host import Game, person
from tests.web.nginx import Nginx, example

POLYFILL = Path(__file__).with_name("node_modules") / "event-source-polyfill/src/eventsource.js"
PLAYERS = [person("Ana"), person("Ben")]
OTHER_LOCATIONS = """
location /drops-the-port/ { proxy_pass SERVER/; proxy_set_header Host $host; }
location /no-redirect { rewrite ^/no-redirect/?(.*) /$1 break; proxy_pass SERVER; proxy_set_header Host $http_host; }
location = /blank { default_type text/html; return 200 "<link rel=icon href=data:,>"; }
"""
# Notes the version of each event, and each warning.
RECORDER = """
window.seen = [];
window.warnings = [];
window.show = (update) => seen.push(...update.events.map((event) => event.version));
window.warn = (message) => warnings.push(message);
"""


@pytest.fixture(scope="module")
def site():
    """Chromium takes every subdomain of localhost for loopback, so those are the pages of other origins."""
    port = free_port()
    locations = example("nginx").replace("8080", str(port))
    with (
        Nginx(locations + OTHER_LOCATIONS.replace("SERVER", f"http://127.0.0.1:{port}")) as nginx,
        Replica(http_port=port, cors_origins=f"http://*.preview.localhost:{nginx.port}") as replica,
    ):
        yield SimpleNamespace(nginx=nginx, replica=replica, http=f"{nginx.url}/skyjo")


@pytest.fixture
def blank_page(browser, site):
    pages = []

    def open_on(host):
        pages.append(page := browser.new_page())
        page.goto(f"http://{host}:{site.nginx.port}/blank")
        page.evaluate(f"() => {{{RECORDER}}}")
        return page

    yield open_on
    for page in pages:
        page.close()


def token_of(game, player):
    return game.post(":issueToken", playerId=player)["token"]


def test_the_table_its_links_and_the_docs_work_under_a_path_prefix(visit, site):
    ana = visit(site.http)
    docs_link = ana.page.locator(".credit a").evaluate("link => link.href")
    deal_for_friends(ana, "Ana", "Ben")
    ana.enter_key(API_KEY)
    link = ana.invitation("Ben").input_value()
    assert link.startswith(f"{site.http}/#game=") and docs_link == f"{site.http}/docs"
    ana.button("Go to the table").click()
    ben = visit(link)
    ben.make({"reveal": 0})
    wait_until(lambda: ana.faces("Ben")[0] != "back")

    for url in docs_link, f"{docs_link}/":
        ana.page.goto(url)
        ana.page.get_by_label("API key or token").fill(API_KEY)
        section = ana.page.locator("#CreateGame")
        section.get_by_role("button", name="Send").click()
        expect(section.locator("output")).to_have_text("200 OK")
        expect(section.locator(".command")).to_contain_text(f"{site.http}/v1/games")
    ana.excuse("401")


def test_a_link_works_without_the_slash_after_the_prefix(blank_page, site):
    page = blank_page("127.0.0.1")
    page.goto(Game(site, PLAYERS).link("ana").replace("/skyjo/#", "/no-redirect#"), wait_until="commit")
    expect(page.get_by_role("group", name="Ben", exact=True)).to_be_visible()


def test_the_table_says_what_to_set_when_the_proxy_drops_the_port(visit, site):
    ana = visit(f"{site.nginx.url}/drops-the-port/")
    ana.button("Deal the cards").click()
    expect(ana.page.get_by_role("alert")).to_contain_text("proxy_set_header Host $http_host")
    ana.excuse("403")


def test_the_commands_keep_a_path_prefix(running, site):
    game = Game(site, PLAYERS)
    ana, spectator = running(Person("play", game.link("ana"))), running(Person("watch", game.link(), TERM="dumb"))
    command = [sys.executable, "-m", "skyjo", "load", site.http, "--games", "1", "--duration", "1s", "--json"]
    load = subprocess.run(command, env=environment(SKYJO_API_KEY=API_KEY), capture_output=True, timeout=WAIT_SECONDS)
    assert load.returncode == 0 and json.loads(load.stdout)["moves"], load.stderr
    spectator.sees("Round 1")
    ana.plays(moves=1)
    spectator.sees("Ana turned up")


def test_only_a_page_of_a_listed_subdomain_may_call_and_with_any_header(blank_page, site):
    game = Game(site, PLAYERS)
    headers = {"authorization": f"Bearer {token_of(game, 'ana')}", "baggage": "a=b"}
    call = "([url, headers]) => fetch(url, {headers}).then((response) => response.status, () => 'blocked')"
    codes = [
        blank_page(host).evaluate(call, [f"{site.http}/v1/games/{game.id}", headers])
        for host in ("pr-1.preview.localhost", "notpreview.localhost")
    ]
    assert codes == [200, "blocked"]


def test_a_page_of_the_site_or_of_a_listed_subdomain_can_open_a_session(blank_page, site):
    game = Game(site, PLAYERS)
    request = {"calls": [{"id": 1, "credential": token_of(game, "ana"), "getGame": {"gameId": game.id}}]}
    ask = """([url, request]) => new Promise((resolve) => {
      const socket = new WebSocket(url);
      socket.onopen = () => socket.send(JSON.stringify(request));
      socket.onmessage = ({ data }) => resolve(JSON.parse(data).replies[0].getGame.game.viewerId);
      socket.onclose = () => resolve("closed");
    })"""
    viewers = [
        blank_page(host).evaluate(ask, [f"{site.http.replace('http', 'ws')}/v1/session", request])
        for host in ("127.0.0.1", "pr-1.preview.localhost", "notpreview.localhost")
    ]
    assert viewers == ["ana", "ana", "closed"]


def test_the_example_stops_at_a_refusal_that_is_final(blank_page, site):
    game, page = Game(site, PLAYERS), blank_page("127.0.0.1")
    token = token_of(game, "ana")
    game.post(":issueToken", playerId="ana", rotate=True)
    page.add_script_tag(content=example("js"))
    page.evaluate("given => watch(...given, show, warn)", [site.http, game.id, token])
    assert wait_until(lambda: page.evaluate("warnings")) == ["The stream has ended with 401."]


def test_the_table_and_the_example_go_on_after_a_502(visit, blank_page, site):
    game = Game(site, PLAYERS)
    ana = visit(game.link("ana"))
    pages = [blank_page(host) for host in ("127.0.0.1", "pr-1.preview.localhost")]
    for page in pages:
        page.add_script_tag(content=example("js"))
        page.evaluate("given => watch(...given, show, warn, '1')", [site.http, game.id, token_of(game, "")])
    game.move("ben", reveal=0)
    wait_until(lambda: all(page.evaluate("seen") == [2] for page in pages))
    expect(ana.open_cards).to_have_count(12)

    site.replica.terminate()
    ana.make({"reveal": 0})
    expect(ana.page.get_by_role("alert")).to_contain_text("No answer from the server")
    path = f"/skyjo/v1/games/{game.id}"
    # The table's reads go on only while `heard` is asked.
    for request in f"POST {path}/moves", rf"GET {path}:watch\?afterVersion", f"HEAD {path}:watch":
        wait_until(lambda request=request: ana.heard and site.nginx.has_answered(request, 502))
    site.replica.start()

    wait_until(lambda: ana.faces("Ana")[0] != "back")
    game.move("ben", reveal=1)
    wait_until(lambda: all(page.evaluate("seen") == [2, 3, 4] for page in pages))
    wait_until(lambda: "back" not in ana.faces("Ben")[:2])
    expect(ana.page.get_by_role("alert")).to_have_text("")
    ana.excuse("502")


def test_the_polyfill_resumes_by_its_query(blank_page, site):
    game, page = Game(site, PLAYERS), blank_page("pr-1.preview.localhost")
    game.open("ben")
    page.add_script_tag(path=POLYFILL)
    # It takes a stream that is silent for a second as broken, and resumes it.
    page.evaluate(
        """([url, token]) => {
          const headers = { authorization: `Bearer ${token}` };
          const stream = new EventSourcePolyfill(url, { headers, heartbeatTimeout: 1000 });
          stream.onmessage = ({ data }) => show(JSON.parse(data));
        }""",
        [f"{site.http}/v1/games/{game.id}:watch?afterVersion=1", token_of(game, "")],
    )
    with page.expect_response(lambda response: "lastEventId=3" in response.url and response.status == 200):
        pass
    game.move("ana", reveal=0)
    wait_until(lambda: page.evaluate("seen") == [2, 3, 4])
