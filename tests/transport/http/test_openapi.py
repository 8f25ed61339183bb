"""/openapi.json is valid, and the server keeps to it."""

import json
from functools import cache
from random import Random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from skyjo.store.interface import Feed
from skyjo.transport.http.openapi import openapi_document
from skyjo.transport.methods import METHODS
from skyjo.transport.protojson.printing import to_json
from skyjo.transport.webhooks.webhook import signed_headers, webhook_of
from skyjo.v1.game_service_pb2 import Result, Turn
from tests.support.arbitrary_messages import arbitrary
from tests.support.processes import API_KEY
from tests.transport.http.calling import create_game, reveal

FEEDS = "WatchResults", "WatchTurns"
DOCUMENT = openapi_document()
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def test_the_served_document_is_valid_openapi(stranger):
    served = stranger.get("/openapi.json").json()
    validate(served)
    assert served == DOCUMENT


def test_the_document_has_the_comments_of_the_protos():
    schemas = DOCUMENT["components"]["schemas"]
    assert DOCUMENT["paths"]["/v1/games"]["post"]["summary"] == "Deals a new game. Host only."
    display_name = schemas["Seat"]["properties"]["displayName"]["description"]
    assert display_name == "Up to 64 characters. If it is empty or shows nothing, playerId is the name."
    assert schemas["GameRecordStepLeave"]["description"] == "The player left."
    assert "`PHASE_FINISHED`: Played to its end" in schemas["Phase"]["description"]


def test_only_watch_game_takes_a_token_in_its_url_and_only_streams_resume():
    operations = [operation for verbs in DOCUMENT["paths"].values() for operation in verbs.values()]
    assert [each["operationId"] for each in operations if {"accessToken": []} in each.get("security", ())] == [
        "WatchGame"
    ]
    assert [each["operationId"] for each in operations if "Last-Event-ID" in str(each)] == ["WatchGame", *FEEDS]


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_field_of_any_response_is_in_its_schema(method):
    schemas = DOCUMENT["components"]["schemas"]
    closed = {name: schema | {"additionalProperties": False} for name, schema in schemas.items()}
    validator = OAS31Validator(
        {"$ref": f"#/components/schemas/{method.name}Response", "components": {"schemas": closed}}
    )
    random = Random(method.name)
    for _ in range(10):
        validator.validate(json.loads(to_json(arbitrary(method.response, random, unknown_enums=False))))


@pytest.mark.parametrize(("feed", "kind"), [(Feed.RESULTS, Result), (Feed.TURNS, Turn)])
def test_a_webhooks_headers_and_body_are_as_the_document_says(feed, kind):
    message = webhook_of(feed, arbitrary(kind, Random(1), unknown_enums=False))
    body = json.loads(message.body)
    operation = DOCUMENT["webhooks"][body["type"]]["post"]
    assert [each["name"] for each in operation["parameters"]] == list(signed_headers(message, [b"key"], 0))
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    assert schema["properties"]["data"] == {"$ref": f"#/components/schemas/{kind.__name__}"}
    OAS31Validator(schema | {"additionalProperties": False, "components": DOCUMENT["components"]}).validate(body)


@cache
def operation_named(name):
    return schemathesis.openapi.from_dict(DOCUMENT).find_operation_by_id(name)


def check(case, replica, credential=API_KEY):
    headers = {"authorization": f"Bearer {credential}"}
    response = case.call(base_url=replica.http, headers=headers, proxies={"http": ""}, timeout=30)
    case.validate_response(response, checks=CHECKS)
    return response


def game_for(name, host):
    """One in which the call can succeed. A stream of a running game would never end."""
    game = create_game(host, seed="openapi", rules={"hints": True, "turnTimeout": "600s", "timeBank": "60s"})
    reveal(host, game, 5)
    if name in ("WatchGame", "GetRecord"):
        host.post(f"{game.path}:abort")
    return game


@pytest.mark.parametrize("name", [name for name in METHODS if name not in FEEDS] + ["CheckHealth", "CheckReady"])
def test_schemathesis_finds_no_5xx_and_no_answer_that_breaks_the_document(replica, host, name):
    operation, game = operation_named(name), game_for(name, host)
    path = {"gameId": game.id} if "{gameId}" in operation.path else {}
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    plain = {"query": {"playerId": "ana"}} if name == "SuggestMove" else {}
    if body := operation.definition.raw.get("requestBody"):
        plain = {"body": body["content"]["application/json"]["example"]}
    assert check(operation.Case(path_parameters=path, **plain), replica).status_code == 200
    game = game_for(name, host)

    @seed(1)
    @settings(
        max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(st.one_of(modes), st.randoms(use_true_random=True))
    def fuzz(case, random):
        if path and random.random() < 0.8:
            case.path_parameters["gameId"] = game.id
        for fields in case.query, case.body:
            if isinstance(fields, dict) and "playerId" in fields and random.random() < 0.8:
                fields["playerId"] = "ana"
        response = check(case, replica, random.choice([API_KEY, API_KEY, API_KEY, game.ana, game.spectator]))
        if name == "CreateGame" and response.status_code == 200:  # or WatchGame might come upon its id
            host.delete(f"/v1/games/{response.json()['game']['gameId']}")

    fuzz()


@pytest.mark.parametrize("name", FEEDS)
def test_schemathesis_finds_no_fault_in_the_refusals_of_a_feeds_watch(replica, game, name):
    """Its stream never ends, so here it is only refused. test_sse.py reads it."""
    case = operation_named(name).Case(query={"cursor": "nonsense"})
    assert [check(case, replica, credential).status_code for credential in (API_KEY, game.ana, "wrong")] == [
        400,
        403,
        401,
    ]
