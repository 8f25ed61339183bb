"""Calls in plain HTTP, and in plain bytes."""

import http.client
import json
import socket
from typing import NamedTuple

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import refusal_from_json
from tests.support.processes import API_KEY
from tests.support.waiting import WAIT_SECONDS

FRIENDLY_ORIGIN = "https://table.example"
PLAYERS = [{"playerId": "ana"}, {"playerId": "ben"}]
NEW_GAME = json.dumps({"players": PLAYERS}).encode()


class Game(NamedTuple):
    id: str
    path: str
    ana: str
    ben: str
    spectator: str


def create_game(host, **fields):
    created = host.post("/v1/games", json={"players": PLAYERS} | fields).raise_for_status().json()
    game_id, tokens = created["game"]["gameId"], created["seatTokens"]
    return Game(game_id, f"/v1/games/{game_id}", tokens.get("ana"), tokens.get("ben"), created["spectatorToken"])


def reveal(host, game, position):
    host.post(f"{game.path}/moves", json={"playerId": "ana", "move": {"reveal": position}}).raise_for_status()


def metric(client, name, **labels):
    """The sum of its samples that have these labels."""
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def assert_refused(response, code, reason, saying="", **metadata):
    response.read()
    refusal = refusal_from_json(response.json())
    assert (response.status_code, response.json()["error"]["code"], refusal.reason) == (code, code, reason)
    assert response.headers["content-type"] == "application/json"
    assert saying in refusal.message
    assert metadata.items() <= refusal.metadata.items()


def head(line, *headers):
    """A request's head, with the host's key."""
    lines = [f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {API_KEY}", *headers, "\r\n"]
    return "\r\n".join(lines).encode()


class Wire:
    """A connection that sends just the bytes that it is given."""

    def __init__(self, replica, first_bytes=b"", tls=None):
        self.socket = socket.create_connection(("127.0.0.1", httpx.URL(replica.http).port), WAIT_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.incoming = self.socket.makefile("rb")
        self.send = self.socket.sendall
        self.send(first_bytes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.incoming.close()
        self.socket.close()

    def answer(self, to_head=False):
        """The next one. Of a stream, only the head is read."""
        version, code, *_ = self.incoming.readline().split()
        assert version in (b"HTTP/1.0", b"HTTP/1.1")
        headers = http.client.parse_headers(self.incoming)
        content = b"" if to_head else self.incoming.read(int(headers["content-length"] or 0))
        return httpx.Response(int(code), headers=headers.items(), content=content)

    def has_ended(self):
        return self.incoming.read() == b""
