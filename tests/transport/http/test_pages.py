"""The pages and the probes: caching, links that hold under a path prefix, and bounded work."""

import asyncio
import re
import time
from urllib.parse import urljoin

import aiohttp
import pytest

from skyjo.server import Server
from skyjo.settings import Settings
from skyjo.transport.http import probes
from skyjo.transport.http.pages import static_pages
from tests.support.processes import API_KEY, Replica
from tests.transport.http.calling import assert_refused, create_game
from tests.transport.http.conftest import client_of


def test_a_page_has_a_content_policy_and_a_date(stranger):
    headers = stranger.get("/").headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert headers["date"].endswith(" GMT")


@pytest.mark.parametrize(
    ("conditions", "code"),
    [
        ([("if-none-match", "{}")], 304),
        ([("if-none-match", "W/{}")], 304),
        ([("if-none-match", '"a,b", W/"c" ,{}')], 304),
        ([("if-none-match", '"old"'), ("if-none-match", "{}")], 304),
        ([("if-none-match", "*")], 304),
        ([("if-none-match", '"old", "*"')], 200),
        ([("if-match", '"old", {}')], 200),
        ([("if-match", "*"), ("if-none-match", "{}")], 304),
        ([("if-match", "W/{}")], 412),
        ([("if-match", '"old"'), ("if-none-match", "{}")], 412),
        ([("if-modified-since", "Fri, 01 Jan 2100 00:00:00 GMT"), ("range", "bytes=0-1")], 200),
    ],
)
def test_a_page_answers_conditional_requests(stranger, conditions, code):
    page = stranger.get("/docs")
    headers = [(name, value.format(page.headers["etag"])) for name, value in conditions]
    response = stranger.get("/docs", headers=headers)
    assert stranger.head("/docs", headers=headers).status_code == response.status_code == code
    if code == 412:
        assert_refused(response, 412, "INVALID_FIELD", "ETag", field="if-match")
    else:
        assert response.content == (page.content if code == 200 else b"")
        assert (response.headers["etag"], response.headers["cache-control"]) == (page.headers["etag"], "no-cache")


@pytest.mark.parametrize("path", ["/", "/docs", "/docs/"])
def test_a_pages_links_stay_under_a_path_prefix(stranger, path):
    links = [urljoin(f"/skyjo{path}", link) for link in re.findall(r'(?:href|src)="(.*?)"', stranger.get(path).text)]
    assert links and all(link.startswith("/skyjo/") for link in links)
    assert {stranger.head(link.removeprefix("/skyjo")).status_code for link in links} == {200}


def test_what_a_script_imports_or_a_style_sheet_shows_is_served_under_a_path_prefix():
    pages = static_pages()
    links = {
        urljoin(f"/skyjo{path}", link)
        for path, page in pages.items()
        for link in re.findall(r'(?:} from |url\()"(.*?)"', page.content.decode())
        if path.endswith((".js", ".css"))
    }
    assert {"/skyjo/table/art/back.svg", "/skyjo/table/game/live/turn.js"} < links
    assert links <= {f"/skyjo{path}" for path in pages}


def test_the_openapi_documents_routes_stay_under_a_path_prefix(stranger):
    [server] = stranger.get("/openapi.json").json()["servers"]
    assert urljoin("https://games.example/skyjo/openapi.json", server["url"]) == "https://games.example/skyjo/"


def test_with_no_pages_the_table_and_the_docs_are_gone_and_the_api_stays(running, stranger):
    replica = running(Replica(no_pages=1))
    assert {"/", "/docs"} < static_pages().keys()
    with client_of(replica) as visitor, client_of(replica, authorization=f"Bearer {API_KEY}") as host:
        for path in static_pages():
            assert stranger.get(path).status_code == 200
            for client in visitor, host:
                assert_refused(client.get(path), 404, "ROUTE_NOT_FOUND")
        assert "/docs" not in visitor.get("/v1/nothing").text + replica.output
        assert visitor.get("/openapi.json").json() == stranger.get("/openapi.json").json()
        assert [visitor.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
        create_game(host)
        assert len(host.get("/v1/games").json()["games"]) == 1


@pytest.mark.parametrize("path", ["/metrics", "/readyz"])
async def test_a_flood_of_probes_shares_its_work_and_none_gets_an_old_answer(monkeypatch, tmp_path, path):
    runs = []

    def render():
        runs.append(time.monotonic())
        return b"%d" % len(runs)

    async def require_ready(_):
        render()

    async def ask_often(session):
        for _ in range(probes.BURST + 3):
            before = len(runs)
            async with session.get(f"http://127.0.0.1:{server.http_port}{path}") as response:
                assert response.status == 200 and len(runs) > before
                assert path == "/readyz" or int(await response.text()) > before

    monkeypatch.setattr(probes, "BURST", 2)
    monkeypatch.setattr(probes, "generate_latest", render)
    monkeypatch.setattr(probes.Gate, "require_ready", require_ready)
    server = Server(Settings(store=f"sqlite:///{tmp_path}/games.db", grpc_port=0, http_port=0))
    await server.start()
    try:
        async with aiohttp.ClientSession() as session:
            await asyncio.gather(*(ask_often(session) for _ in range(10)))
    finally:
        await server.stop()
    assert len(runs) <= probes.BURST + 2 + 1000 * (runs[-1] - runs[0]) / probes.INTERVAL
