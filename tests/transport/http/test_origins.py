"""A web page cannot drive a server that has not named it."""

import pytest

from tests.transport.http.calling import FRIENDLY_ORIGIN, PLAYERS, assert_refused

PREFLIGHT = {"access-control-request-method": "DELETE", "access-control-request-headers": "authorization"}


@pytest.mark.parametrize(
    "origin",
    ["https://other.example", "null", "", f"{FRIENDLY_ORIGIN}.example", "http://table.example", "http://127.0.0.1:1"],
)
def test_a_page_of_another_origin_is_refused_and_changes_nothing(host, game, origin):
    for verb, headers in ("OPTIONS", PREFLIGHT), ("POST", {}):
        response = host.request(verb, f"{game.path}:abort", headers=headers | {"origin": origin})
        assert_refused(response, 403, "NOT_ALLOWED", "SKYJO_CORS_ORIGINS")
        assert "access-control-allow-origin" not in response.headers
    assert host.get(game.path).json()["game"]["phase"] == "PHASE_OPENING"


def test_the_servers_own_pages_may_call(developer, open_replica):
    assert developer.get("/v1/games", headers={"origin": open_replica.http}).status_code == 200


def test_a_named_origin_passes_the_preflight_with_no_credential(stranger):
    response = stranger.options("/v1/games/g", headers=PREFLIGHT | {"origin": FRIENDLY_ORIGIN})
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (204, FRIENDLY_ORIGIN)
    assert "DELETE" in response.headers["access-control-allow-methods"]
    assert {"authorization", "last-event-id"} <= set(response.headers["access-control-allow-headers"].split(", "))


@pytest.mark.parametrize(("rest", "code"), [("", 200), (":watch", 200), ("/record", 400), ("/nothing", 404)])
def test_a_named_origin_may_read_answers_streams_and_errors(host, game, rest, code):
    with host.stream("GET", game.path + rest, headers={"origin": FRIENDLY_ORIGIN}) as response:
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (code, FRIENDLY_ORIGIN)
        assert response.headers["vary"] == "origin"


@pytest.mark.parametrize("name", ["rebound.example", "localhost.example:8080", "127.0.0.1.example", "[::1"])
def test_without_a_key_a_host_that_is_no_loopback_name_is_refused(developer, name):
    response = developer.post(
        "/v1/games", json={"players": PLAYERS}, headers={"host": name, "origin": f"http://{name}"}
    )
    assert_refused(response, 403, "NOT_ALLOWED", "Host")


@pytest.mark.parametrize("name", ["localhost", "LOCALHOST:8080", "skyjo.localhost", "127.0.0.2:80", "[::1]:8080"])
def test_without_a_key_any_loopback_name_will_do(developer, name):
    assert developer.get("/v1/games", headers={"host": name}).status_code == 200


def test_with_a_key_the_server_may_have_any_name(host):
    headers = {"host": "skyjo.example", "origin": "https://skyjo.example"}
    assert host.get("/v1/games", headers=headers).status_code == 200
