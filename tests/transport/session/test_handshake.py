"""Who gets a WebSocket, and in which encoding."""

import json
import logging

import aiohttp
import pytest

from tests.support.api import refusal_from_json
from tests.support.games import deal
from tests.support.processes import API_KEY
from tests.support.session_calls import outcomes, read
from tests.support.sessions import JsonSession, ProtobufSession

UPGRADE = {
    "connection": "Upgrade",
    "upgrade": "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


async def handshake(server, headers, query="", verb="GET"):
    """The HTTP status, and the reason of a refusal."""
    async with (
        aiohttp.ClientSession() as client,
        client.request(verb, f"{server.http}/v1/session{query}", headers=headers) as answer,
    ):
        return answer.status, None if answer.status == 101 else refusal_from_json(await answer.json()).reason


async def test_the_first_known_subprotocol_is_chosen_and_none_means_json(server, table):
    for kind, offered, chosen in [
        (ProtobufSession, ["chat", "skyjo.proto", "skyjo.json"], "skyjo.proto"),
        (JsonSession, ["skyjo.json", "skyjo.proto"], "skyjo.json"),
        (JsonSession, [], None),
    ]:
        session = kind(server)
        session.subprotocols = offered
        async with session:
            assert session.websocket.protocol == chosen
            assert outcomes(await session.ask(read(1, table))) == ["get_game"]


async def test_its_json_is_that_of_the_http_api(server, table):
    await server.api.AbortGame(game_id=table.id)
    async with JsonSession(server) as session, aiohttp.ClientSession(server.http) as client:
        await session.send(read(0, table))
        (reply,) = json.loads(await session.read())["replies"]
        async with client.get(f"/v1/games/{table.id}", headers={"authorization": f"Bearer {API_KEY}"}) as answer:
            alone = await answer.json()
    assert reply == {"id": 0, "getGame": alone}


async def test_a_request_that_is_no_proper_handshake_gets_the_apis_error(server):
    for headers in [
        {},
        UPGRADE | {"upgrade": "h2c"},
        UPGRADE | {"sec-websocket-key": "short"},
        UPGRADE | {"sec-websocket-version": "99"},
        UPGRADE | {"sec-websocket-protocol": "skyjo.xml, chat"},
    ]:
        assert await handshake(server, headers) == (400, "INVALID_FIELD"), headers
    assert (await handshake(server, UPGRADE, verb="POST"))[0] == 405


@pytest.mark.parametrize("api_keys", [(API_KEY,), ()], ids=["with keys", "without keys"])
async def test_a_page_of_another_origin_gets_no_session(serve, api_keys):
    server = await serve(api_keys=api_keys, cors_origins=("https://friend.example",))
    headers = UPGRADE | {"authorization": f"Bearer {API_KEY}"} if api_keys else UPGRADE
    for origin in "https://other.example", "http://friend.example", "http://127.0.0.1:1", "null":
        assert await handshake(server, headers | {"origin": origin}) == (403, "NOT_ALLOWED"), origin
    for origin in "https://friend.example", server.http:
        assert await handshake(server, headers | {"origin": origin}) == (101, None)


async def test_a_foreign_host_gets_no_session_from_a_server_without_keys(serve):
    server = await serve(api_keys=())
    for headers in {"host": "other.example"}, {"host": "other.example", "origin": "http://other.example"}:
        assert await handshake(server, UPGRADE | headers) == (403, "NOT_ALLOWED")
    assert await handshake(server, UPGRADE | {"host": "localhost:8080"}) == (101, None)


async def test_a_credential_in_the_url_or_as_a_subprotocol_is_neither_used_nor_logged(serve, caplog):
    caplog.set_level(logging.DEBUG)
    server = await serve()
    table = await deal(server.api)
    token = table.tokens["ana"]
    for query in f"?access_token={token}", f"?credential={token}", f"?{token}":
        assert await handshake(server, UPGRADE, query) == (400, "INVALID_FIELD")
    assert await handshake(server, UPGRADE | {"sec-websocket-protocol": token}) == (400, "INVALID_FIELD")
    session = JsonSession(server)
    session.subprotocols = token, "skyjo.json"
    async with session:
        assert outcomes(await session.ask(read(1, table, ""))) == ["BAD_CREDENTIAL"]
    assert caplog.records
    assert not [record for record in caplog.records if token in str(vars(record))]
