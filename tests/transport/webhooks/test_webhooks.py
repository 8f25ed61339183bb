"""What a receiver gets, from a server in this process. tests/faults has those that need real processes or real time."""

import sqlite3
import ssl
import time
from base64 import b64encode
from contextlib import AsyncExitStack, closing
from email.utils import formatdate

import pytest
import trustme
from prometheus_client import REGISTRY

from skyjo.transport.webhooks import receiver as receiver_module
from skyjo.transport.webhooks import sender
from skyjo.transport.webhooks.receiver import read_retry_after
from skyjo.transport.webhooks.webhook import Webhook
from tests.support.api import HttpApi
from tests.support.games import deal
from tests.support.local_server import local_server
from tests.support.processes import API_KEY
from tests.support.waiting import eventually
from tests.support.webhook_receiver import Receiver


@pytest.fixture
def receiver(running):
    return running(Receiver())


@pytest.fixture
async def serve(receiver, namespace, monkeypatch):
    monkeypatch.setattr(sender, "FIRST_PAUSE", 20)
    monkeypatch.setattr(sender, "_STOP_GRACE", 100)
    async with AsyncExitStack() as stack:
        yield lambda url="memory://", **settings: stack.enter_async_context(
            local_server(url, namespace, **receiver.local_settings | settings)
        )


async def end_game(api, **fields):
    await api.AbortGame(game_id=(await deal(api, **fields)).id)


def sample(name, **labels):
    return REGISTRY.get_sample_value(f"skyjo_{name}", {"type": "game.ended"} | labels)


async def test_a_message_is_the_entry_as_the_http_api_gives_it(serve, receiver, store_url):
    server = await serve(store_url)
    await end_game(server.api, notify_after={}, labels={"note": 'é"\n'})
    await eventually(lambda: len(receiver.accepted) == 3)
    async with HttpApi(server) as http:
        headers = {"authorization": f"Bearer {API_KEY}"}
        (result,) = (await http.client.get("/v1/results", headers=headers)).json()["results"]
        turns = (await http.client.get("/v1/turns", headers=headers)).json()["turns"]
    expected = {result["game"]["uid"]: ("game.ended", result)} | {turn["id"]: ("turn.waiting", turn) for turn in turns}
    assert {request.id: request.message for request in receiver.accepted} == {
        id: {"type": type, "timestamp": data["game"]["updateTime"], "data": data}
        for id, (type, data) in expected.items()
    }
    assert {(each.path, each.headers["content-type"]) for each in receiver.accepted} == {("/skyjo", "application/json")}


async def test_a_refused_message_comes_again_unchanged_with_growing_pauses_and_no_cookie(serve, receiver, caplog):
    receiver.answer = lambda _: (500 if len(receiver.requests) < 5 else 200, {"set-cookie": "a=b"})
    api = (await serve(webhook_url=receiver.url.replace("127.0.0.1", "localhost"))).api
    refusals = sample("webhook_attempts_total", outcome="refused")
    await end_game(api)
    await eventually(lambda: receiver.accepted)
    assert len({(request.id, request.body) for request in receiver.requests}) == 1
    assert receiver.requests[4].time - receiver.requests[3].time > 8 * 0.8 * sender.FIRST_PAUSE / 1000
    assert not any("cookie" in request.headers for request in receiver.requests)
    assert sample("webhook_attempts_total", outcome="refused") == refusals + 4
    assert [record.fields for record in caplog.records if record.message == "A webhook failed"] == [
        {"type": "game.ended", "webhook_id": receiver.accepted[0].id, "failures": 1, "cause": "status 500"}
    ]


async def test_retries_end_when_the_feed_drops_the_entry(serve, receiver, caplog):
    receiver.answer = lambda _: (429, {"retry-after": "9" * 400})
    api = (await serve(finished_ttl=300)).api
    dropped = sample("webhooks_dropped_total")
    await end_game(api)
    await eventually(lambda: sample("webhooks_dropped_total") == dropped + 1)
    assert sample("webhook_lag_seconds") == 0
    assert "Webhooks left the feed undelivered" in caplog.text


async def test_a_backlog_goes_a_few_at_a_time_and_a_damaged_entry_holds_up_no_other(
    serve, receiver, monkeypatch, tmp_path
):
    monkeypatch.setattr(sender, "AT_ONCE", 3)
    receiver.answer = receiver.hang
    server = await serve(f"sqlite:///{tmp_path}/skyjo.db")
    for _ in range(8):
        await end_game(server.api)
    await eventually(lambda: len(receiver.requests) >= 3 and sample("webhook_lag_seconds") > 0.2)
    assert len(receiver.requests) == 3
    with closing(sqlite3.connect(tmp_path / "skyjo.db")) as db, db:
        db.execute("INSERT INTO results (time, content) VALUES (?, x'ff')", [int(time.time() * 1000)])
    await end_game(server.api)
    receiver.answer = lambda _: 200
    receiver.release()
    await eventually(lambda: len(receiver.accepted) == 9)


async def test_a_receiver_that_fails_everything_is_tried_less_often(serve, receiver, monkeypatch):
    monkeypatch.setattr(sender, "_FAILURES_WHEN_DOWN", 2)
    monkeypatch.setattr(sender, "_POLL_INTERVAL", 300)
    receiver.answer = lambda _: 502 if len(receiver.requests) < 3 else 200
    await end_game((await serve()).api)
    await eventually(lambda: receiver.accepted)
    assert receiver.requests[2].time - receiver.requests[1].time > 0.25


async def post(receiver, url=None):
    sending = receiver_module.Receiver(url or receiver.url, [receiver.secret.rstrip("=")])
    try:
        return await sending.post(Webhook("an-id", b'{"type": "test"}'))
    finally:
        await sending.close()


async def test_the_urls_login_and_query_are_sent(receiver):
    await post(receiver, receiver.url.replace("//", "//ana:p%40ss@") + "?token=a%26b")
    (request,) = receiver.accepted
    assert request.headers["authorization"] == f"Basic {b64encode(b'ana:p@ss').decode()}"
    assert request.path == "/skyjo?token=a%26b"


async def test_a_2xx_counts_even_if_its_body_never_comes(receiver, monkeypatch):
    monkeypatch.setattr(receiver_module, "_BODY_LIMIT", 10)
    receiver.answer = lambda _: (200, {"content-length": 10**9})
    assert (await post(receiver)).fate == "delivered"


async def test_a_failure_has_a_cause_without_the_address(running, receiver, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    assert (await post(Receiver()))[:2] == ("failed", "Connection refused")
    assert (await post(running(Receiver(tls=tls)))).cause == "TLS certificate: unable to get local issuer certificate"
    receiver.answer = lambda _: (200, {"content-length": "many"})
    assert (await post(receiver)).cause == "ClientResponseError"
    receiver.answer = receiver.hang
    monkeypatch.setattr(receiver_module, "ATTEMPT_LIMIT", 10)
    assert (await post(receiver)).cause == "no answer within 0.01 s"


def test_retry_after_is_seconds_or_a_date():
    assert read_retry_after(" 120 ") == 120_000
    in_an_hour = time.time() + 3600
    for date in formatdate(in_an_hour, usegmt=True), time.asctime(time.gmtime(in_an_hour)):
        assert read_retry_after(date) == pytest.approx(3_600_000, abs=60_000)
    for text in "", "-5", "soon", "nan", "²", formatdate(0), "1 Jan 99999999999999999999 00:00:00 GMT":
        assert read_retry_after(text) == 0


def test_pauses_double_from_a_second_to_a_quarter_of_an_hour():
    for failures, longest in (1, 1000), (2, 2000), (5, 16_000), (11, 900_000), (10**6, 900_000):
        assert 0.8 * longest <= sender.pause_after(failures) <= longest
