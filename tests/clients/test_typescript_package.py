import json
import re
import subprocess

import httpx
import pytest
from playwright.sync_api import expect
from skyjo_client import Client
from skyjo_client.v1 import Move, StackedDeck

from tests.clients.javascript import PACKAGE, bundle, chromium, web_server
from tests.support.processes import API_KEY, Replica, environment
from tests.support.waiting import WAIT_SECONDS

FOR_NODE, FOR_A_PAGE, AS_JSON = re.findall(r"```ts\n(.*?)```", (PACKAGE / "README.md").read_text(), re.DOTALL)


def run(folder, *command, **variables):
    done = subprocess.run(command, cwd=folder, env=environment(**variables), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Outside the repository, with the packed client installed."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    run(PACKAGE, "npm", "pack", "--pack-destination", folder)
    (archive,) = folder.glob("*.tgz")
    assert archive.name in (PACKAGE / "README.md").read_text()
    run(folder, "npm", "install", "--prefer-offline", "--no-audit", archive)
    assert (folder / "node_modules" / "skyjo-client" / "LICENSE").exists()
    return folder


def test_the_readme_plays_a_game_in_node(project, running):
    (project / "play.mjs").write_text(FOR_NODE)
    printed = run(project, "node", "play.mjs", SKYJO_SERVER=running(Replica()).grpc, SKYJO_API_KEY=API_KEY)
    assert re.match("Winner: (ana|bot)", printed)


def test_the_readme_turns_a_view_into_the_json_of_the_http_api(project, running):
    server = running(Replica())
    (project / "json.mjs").write_text(AS_JSON)
    view = json.loads(run(project, "node", "json.mjs", SKYJO_SERVER=server.grpc, SKYJO_API_KEY=API_KEY))
    headers = {"authorization": f"Bearer {API_KEY}"}
    answer = httpx.get(f"{server.http}/v1/games/{view['gameId']}", headers=headers, trust_env=False).json()["game"]
    assert view["rules"]["turnTimeout"] == "30s"
    assert view | {"serverTime": None} == answer | {"serverTime": None}


def test_the_readme_type_checks_against_the_package(project):
    (project / "play.ts").write_text(FOR_NODE)
    (project / "show.ts").write_text(FOR_A_PAGE)
    (project / "json.ts").write_text(AS_JSON)
    tools = PACKAGE / "node_modules"
    options = "--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--typeRoots", tools / "@types"
    run(project, tools / ".bin" / "tsc", *options, "play.ts", "show.ts", "json.ts")


def test_both_ways_to_import_it_give_a_page_the_same_bundle(project):
    short, long = (f'export * from "{name}";' for name in ("skyjo-client", "skyjo-client/browser"))
    assert bundle(short, "browser", project) == bundle(long, "browser", project)


def test_the_readme_shows_a_game_in_a_page(project, running):
    files = {"/": b"<body></body>", "/show.js": bundle(FOR_A_PAGE, "browser", project)}
    origin = running(web_server(lambda path: files.get(path, b"")))
    server = running(Replica(cors_origins=origin))
    host = running(Client(server.grpc, API_KEY))
    created = host.create_game(["ana", "ben"], decks=[StackedDeck(cards=[7])])
    page = running(chromium()).new_page()
    page.goto(origin)
    start = "async (values) => void (await import('/show.js')).show(...values, document.body)"
    page.evaluate(start, [server.http, created.game.game_id, created.seat_tokens["ben"]])
    host.seat(created.game.game_id, "ana").move(Move(reveal=0))
    expect(page.locator("body")).to_have_text("ana: 7, ben: 0", timeout=WAIT_SECONDS * 1000)
