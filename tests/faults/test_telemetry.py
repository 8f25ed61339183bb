"""Logs, metrics and traces say what happened, and hold no secret."""

import asyncio
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from skyjo.games.due import Duty
from skyjo.games.errors import Reason
from skyjo.store.redis.keys import Keys
from skyjo.transport.methods import METHODS, SERVICE
from tests.faults.deployments import get, metric
from tests.faults.load import TWO_PLAYERS
from tests.support.api import GrpcApi, HttpApi, Refused, refused
from tests.support.processes import API_KEY, RedisServer, Replica
from tests.support.waiting import eventually

SEED, PASSWORD, WRONG_KEY = "a-seed-that-is-secret", "a-password-that-is-secret", "a-wrong-key-that-is-secret"
TRACE_ID = "0af7651916cd43dd8448eb211c80319c"
# All that a label or an attribute may say. With no free text, neither has room for a card.
WORDS = {"grpc", "http", "OK", "CANCELLED", SERVICE.full_name, *METHODS, *Reason.__members__, *Duty}
LOG_FIELDS = {"time", "level", "logger", "message", "transport", "method", "reason", "seconds"}
LOG_FIELDS |= {"cause", "game_id", "error", "error_id", "stack"}


@pytest.fixture
def collector():
    """An OTLP receiver over HTTP."""

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            if self.path == "/v1/traces":
                server.exports.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.exports = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def spans_in(exports):
    resources = [each for export in exports for each in ExportTraceServiceRequest.FromString(export).resource_spans]
    return [span for resource in resources for scope in resource.scope_spans for span in scope.spans]


async def use_and_misuse(api, game_id):
    """Returns the tokens that were given out."""
    bots = [{"player_id": "bot", "bot": "BOT_LEVEL_EASY"}]
    created = await api.CreateGame(game_id=game_id, players=TWO_PLAYERS + bots, seed=SEED)
    ana = {"credential": created.seat_tokens["ana"], "game_id": game_id}
    async with api.WatchGame(**ana) as messages:
        await anext(messages)
        await api.MakeMove(**ana, move={"reveal": 0})
    replaced = await api.IssueToken(game_id=game_id, player_id="ben", rotate=True)
    for credential in WRONG_KEY, created.seat_tokens["ben"], created.spectator_token:
        with pytest.raises(Refused):
            await api.MakeMove(credential=credential, game_id=game_id, move={"reveal": 0})
    with pytest.raises(Refused):
        await api.CreateGame(players=TWO_PLAYERS, seed=SEED * 10)
    with pytest.raises(Refused):
        await api.GetGame(game_id=game_id, player_id=API_KEY)
    return [*created.seat_tokens.values(), created.spectator_token, replaced.token]


async def test_no_key_token_seed_or_card_is_in_a_log_line_a_metric_or_a_trace(running, connect, collector):
    redis = running(RedisServer("--requirepass", PASSWORD))
    env = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "NO_PROXY": "127.0.0.1"}
    replica = running(Replica(store=f"redis://:{PASSWORD}@127.0.0.1:{redis.port}", log_level="debug", env=env))
    api, store, partition = connect(replica), redis.client(password=PASSWORD), Keys("skyjo").partition_of("one")
    tokens = await use_and_misuse(api, "one") + await use_and_misuse(connect(replica, HttpApi), "two")
    async with httpx.AsyncClient(base_url=replica.http, trust_env=False) as http:
        headers = {"traceparent": f"00-{TRACE_ID}-b7ad6b7169203331-01", "tracestate": f"a={SEED}", "baggage": SEED}
        await http.get(f"/v1/games/one:watch?access_token={API_KEY}")
        await http.get(f"/v1/games/gone:watch?access_token={tokens[0]}", headers=headers)
        await http.post(f"/{API_KEY}", content=f'{{"seed": "{SEED}')

    # A bug whose exception quotes a secret, a damaged game, and a store that goes away.
    store.xadd("skyjo:results", {"r": b"\xff" + SEED.encode()})
    with refused("INTERNAL") as bug:
        async with api.WatchResults() as results:
            await anext(results)
    store.append(partition.game("one"), "damage")
    store.zadd(partition.due, {"one": 0})
    await eventually(lambda: "A game cannot go on" in replica.output)
    redis.kill()
    with refused("STORE_UNAVAILABLE"):
        await api.CreateGame(players=TWO_PLAYERS, seed=SEED)
    await eventually(lambda: "The store does not answer" in replica.output)
    metrics = (await get(replica, "/metrics")).text
    redis.start()
    await eventually(lambda: any(span.status.code for span in spans_in(collector.exports)))
    assert await asyncio.to_thread(replica.terminate) == 0

    everything = replica.output.encode() + metrics.encode() + b"".join(collector.exports)
    for secret in API_KEY, WRONG_KEY, SEED, PASSWORD, *(token.split(".")[1] for token in tokens):
        assert secret.encode() not in everything

    lines = [json.loads(line) for line in replica.output.splitlines() if not re.match(r"Skyjo server|  |Deal a", line)]
    assert {field for line in lines for field in line} == LOG_FIELDS
    texts = " ".join(line["message"] + " " + line.get("cause", "") for line in lines)
    assert not re.search(r"-?\d+, -?\d+, -?\d+|\\x[0-9a-f]{2}", texts), "cards, as a list or as bytes"
    assert bug.value.metadata["error_id"] in [line.get("error_id") for line in lines]

    samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
    labels = {value for s in samples if s.name.startswith("skyjo") for name, value in s.labels.items() if name != "le"}
    assert {"MakeMove", "BAD_CREDENTIAL", "bot_move"} <= labels <= WORDS

    spans = spans_in(collector.exports)
    assert {"MakeMove", "INTERNAL", "http"} <= {a.value.string_value for s in spans for a in s.attributes} <= WORDS
    assert not any(span.events or span.status.message or span.trace_state for span in spans)
    assert [span.name for span in spans if span.trace_id.hex() == TRACE_ID] == [f"{SERVICE.full_name}/WatchGame"]


@pytest.mark.parametrize("transport", [GrpcApi, HttpApi])
async def test_metrics_count_calls_and_follow_streams(running, connect, transport):
    replica = running(Replica())
    api, name = connect(replica, transport), "grpc" if transport is GrpcApi else "http"
    await api.CreateGame(game_id="g", players=TWO_PLAYERS)
    for _ in range(3):
        with refused("GAME_NOT_FOUND"):
            await api.GetGame(game_id="other")
    calls = f'skyjo_calls_total{{method="GetGame",reason="GAME_NOT_FOUND",transport="{name}"}}'
    assert await metric(replica, calls) == 3
    assert await metric(replica, f'skyjo_call_seconds_count{{method="GetGame",transport="{name}"}}') == 3
    streams = f'skyjo_streams{{method="WatchGame",transport="{name}"}}'
    async with api.WatchGame(game_id="g") as messages:
        await anext(messages)
        assert await metric(replica, streams) == 1

    async def is_closed():
        return await metric(replica, streams) == 0

    await eventually(is_closed)
