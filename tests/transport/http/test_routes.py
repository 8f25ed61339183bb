"""Paths, verbs, query parameters, the error body, the probes and the pages."""

import pytest

from skyjo.transport.methods import METHODS
from tests.support.processes import API_KEY, Replica, free_port
from tests.transport.http.calling import Wire, assert_refused, create_game, head, reveal


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_route_leads_to_its_own_call(host, game, method):
    path = method.http_path.format(game_id=game.id)
    response = host.request(method.http_verb, path, params={"nonsense": 1})
    assert_refused(response, 400, "INVALID_FIELD", f"not a field of {method.name}Request", field="nonsense")


@pytest.mark.parametrize("path", ["/v1", "/v2/games", "/v1/games/g:dance", "/v1/games/a%2Fb", "/docs/../settings.py"])
def test_a_path_that_is_no_route_points_to_the_list_of_routes(replica, path):
    with Wire(replica, head(f"GET {path}")) as wire:
        assert_refused(wire.answer(), 404, "ROUTE_NOT_FOUND", "/openapi.json")


@pytest.mark.parametrize(
    ("verb", "path", "allowed"),
    [
        ("PUT", "/v1/games", "POST, GET, HEAD, OPTIONS"),
        ("GET", "/v1/games/g:abort", "POST, OPTIONS"),
        ("POST", "/healthz", "GET, HEAD, OPTIONS"),
    ],
)
def test_a_wrong_verb_is_told_the_right_ones_and_so_is_options(host, stranger, verb, path, allowed):
    response = host.request(verb, path)
    assert_refused(response, 405, "METHOD_NOT_ALLOWED", allowed)
    options = stranger.options(path)
    assert (response.headers["allow"], options.headers["allow"], options.status_code) == (allowed, allowed, 204)


def test_options_may_ask_about_the_whole_server_but_not_about_a_path_that_is_no_route(replica):
    with Wire(replica, head("OPTIONS *") + head("OPTIONS /nowhere")) as wire:
        assert wire.answer().headers["allow"] == "GET, HEAD, POST, DELETE, OPTIONS"
        assert_refused(wire.answer(), 404, "ROUTE_NOT_FOUND")


def test_a_path_may_end_in_a_slash_or_have_its_colon_encoded(host, game):
    assert host.get(f"{game.path}/").json()["game"]["gameId"] == game.id
    assert host.post(f"{game.path}%3Aabort").json()["game"]["phase"] == "PHASE_ABORTED"


@pytest.mark.parametrize("query", ["afterVersion=1&pageSize=1", "after_version=1&page_size=1&page_size=1&playerId="])
def test_fields_outside_the_path_are_query_parameters_in_either_spelling(host, game, query):
    reveal(host, game, 0)
    reveal(host, game, 1)
    page = host.get(f"{game.path}/events?{query}").json()
    assert ([event["version"] for event in page["events"]], page["hasMore"]) == ([2], True)


def test_a_query_holds_text_booleans_and_enums(host):
    name = "zoë & 花+/=?"
    game = create_game(host, players=[{"playerId": name}, {"playerId": "ben"}])
    view = host.get(game.path, params={"playerId": name, "includeText": "True"}).json()
    assert view["game"]["viewerId"] == name and view["text"]
    for level in "BOT_LEVEL_EASY", 1:
        assert "reveal" in host.get(f"{game.path}:suggestMove?playerId=ben&level={level}").json()["move"]


@pytest.mark.parametrize(
    ("rest", "field", "cause"),
    [
        ("/events?pageSize=ten", "page_size", "whole number"),
        ("/events?pageSize=1&page_size=2", "page_size", "twice"),
        ("?gameId=another", "game_id", "twice"),
        ("?playerId=zo%EB", "player_id", "UTF-8"),
        ("?includeText=maybe", "include_text", "true or false"),
        (":suggestMove?playerId=ana&level=easy", "level", "BOT_LEVEL_EASY"),
    ],
)
def test_a_bad_query_parameter_is_refused_by_name(host, game, rest, field, cause):
    assert_refused(host.get(game.path + rest), 400, "INVALID_FIELD", cause, field=field)


def test_an_answer_leaves_out_what_is_unset_and_prints_zeros(host, game):
    response = host.get(game.path)
    view = response.json()["game"]
    assert view["players"][0]["grid"][0] == {"state": "SLOT_STATE_FACE_DOWN"}
    assert (view["closerId"], view["legalMoves"], view["customDeal"]) == ("", [], False)
    assert not {"drawnCard", "outcome", "deadline"} & set(view)
    assert (response.headers["cache-control"], response.headers["x-content-type-options"]) == ("no-store", "nosniff")


def test_an_error_has_the_documented_body(host, game):
    response = host.post(f"{game.path}/moves", json={"playerId": "ana", "move": {"draw": {}}})
    error = response.json()["error"]
    assert response.status_code == 400 and error.pop("message")
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "WRONG_PHASE", "domain": "skyjo"}
    assert error == {"code": 400, "status": "FAILED_PRECONDITION", "details": [info | {"metadata": {}}]}


def test_a_missing_credential_is_asked_for(stranger):
    response = stranger.get("/v1/games")
    assert_refused(response, 401, "BAD_CREDENTIAL")
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("scheme", ["bearer ", "BEARER ", "Bearer   "])
def test_bearer_may_be_in_any_case(stranger, scheme):
    assert stranger.get("/v1/games", headers={"AUTHORIZATION": scheme + API_KEY}).status_code == 200


def test_two_credentials_are_ambiguous_unless_they_are_the_same(stranger, game):
    def get_game(*tokens):
        return stranger.get(game.path, headers=[("authorization", f"Bearer {token}") for token in tokens])

    assert_refused(get_game(game.ana, game.ben), 400, "INVALID_FIELD", "twice", field="authorization")
    assert get_game(game.ana, game.ana).json()["game"]["viewerId"] == "ana"


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics", "/openapi.json", "/docs", "/docs/docs.js"])
def test_probes_and_pages_need_no_credential(stranger, path):
    got, headed = stranger.get(path), stranger.head(path)
    assert (got.status_code, headed.status_code) == (200, 200)
    assert got.content and not headed.content


def test_without_its_store_a_server_is_alive_but_not_ready_and_says_when_to_retry(running):
    replica = running(Replica(store=f"redis://127.0.0.1:{free_port()}"))
    with Wire(replica, head("GET /healthz") + head("GET /readyz") + head("GET /v1/games/g:watch")) as wire:
        assert wire.answer().status_code == 200
        not_ready = wire.answer()
        assert_refused(not_ready, 503, "STORE_UNAVAILABLE")
        assert not_ready.headers["retry-after"] == "1"
        assert not_ready.json()["error"]["details"][1]["@type"] == "type.googleapis.com/google.rpc.RetryInfo"
        assert wire.answer().status_code == 200, "an EventSource would give up on a 503"
