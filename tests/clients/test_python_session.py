"""What the Python client puts on a session's stream, as seen by a server that answers what each test tells it to."""

import asyncio
import itertools
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2
from skyjo_client import AsyncClient, Client, SkyjoError, _calls, _session, v1

from tests.support.waiting import WAIT_SECONDS, eventually, wait_until


class Peer:
    """The server's end of one session."""

    def __init__(self, requests, context):
        self.context = context
        self.responses = queue.SimpleQueue()
        self._requests = requests
        context.add_callback(lambda: self.responses.put(None))

    async def calls(self):
        return list((await asyncio.to_thread(next, self._requests)).calls)

    def show(self, call, *versions):
        kind = call.WhichOneof("request")
        replies = [{"id": call.id, kind: {"game": {"version": version}}} for version in versions]
        self.responses.put(v1.OpenSessionResponse(replies=replies))

    def refuse(self, code, reason):
        detail = Any()
        detail.Pack(error_details_pb2.ErrorInfo(reason=reason))
        status = status_pb2.Status(details=[detail]).SerializeToString()
        self.context.set_trailing_metadata([("grpc-status-details-bin", status)])
        self.context.set_code(code)
        self.responses.put(None)


class Server:
    def __init__(self, threads):
        self._peers = queue.SimpleQueue()
        handler = grpc.stream_stream_rpc_method_handler(
            self._serve, v1.OpenSessionRequest.FromString, v1.OpenSessionResponse.SerializeToString
        )
        service = grpc.method_handlers_generic_handler("skyjo.v1.SessionService", {"OpenSession": handler})
        self.grpc = grpc.server(threads, [service])
        self.address = f"127.0.0.1:{self.grpc.add_insecure_port('127.0.0.1:0')}"

    def _serve(self, requests, context):
        peer = Peer(requests, context)
        self._peers.put(peer)
        while (response := peer.responses.get()) is not None:
            yield response

    async def accept(self):
        return await asyncio.to_thread(self._peers.get, timeout=WAIT_SECONDS)


@pytest.fixture
def server(running):
    server = Server(running(ThreadPoolExecutor()))
    server.grpc.start()
    yield server
    server.grpc.stop(None).wait()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def options(notices):
    return {"session": True, "on_reconnecting": notices.append, "on_reconnected": lambda: notices.append("back")}


@pytest.fixture
async def client(server, options):
    async with AsyncClient(server.address, **options) as client:
        yield client


async def first_update(server, client):
    updates = client.watch_game("game")
    coming = asyncio.ensure_future(anext(updates))
    peer = await server.accept()
    (call,) = await peer.calls()
    peer.show(call, 1)
    await coming
    return updates, peer, call


async def test_calls_that_are_ready_together_share_messages_of_up_to_64_kib(server, client):
    answers = asyncio.gather(*(client.get_game("x" * 20_000) for _ in range(5)))
    peer = await server.accept()
    first, second = await peer.calls(), await peer.calls()
    assert (len(first), len(second)) == (3, 2)
    for version, call in reversed(list(enumerate(first + second))):
        peer.show(call, version)
    assert [answer.game.version for answer in await answers] == [0, 1, 2, 3, 4]


async def test_ids_wrap_and_skip_that_of_a_cancelled_watch_which_has_not_ended(server, client):
    updates, peer, watch = await first_update(server, client)
    await updates.aclose()
    assert await peer.calls() == [v1.Call(id=watch.id, cancel={})]
    client._session._numbers = itertools.count(2**31 - 1)
    answers = asyncio.gather(*(client.get_game("game") for _ in range(3)))
    calls = await peer.calls()
    assert (watch.id, [call.id for call in calls]) == (1, [2**31 - 1, 0, 2])
    for call in calls:
        peer.show(call, 1)
    await answers


async def test_a_watch_that_fell_behind_resumes_with_no_notice(server, client, notices):
    updates, peer, watch = await first_update(server, client)
    peer.show(watch, *range(2, 100))
    assert await peer.calls() == [v1.Call(id=watch.id, cancel={})]
    for version in range(2, 2 + _session.MAX_QUEUED_UPDATES):
        assert (await anext(updates)).game.version == version
    coming = asyncio.ensure_future(anext(updates))
    (again,) = await peer.calls()
    assert again.watch_game.after_version == version
    peer.show(again, 100)
    assert ((await coming).game.version, notices) == (100, [])


async def test_an_error_of_the_whole_session_is_a_lost_connection(server, client, notices):
    updates, peer, _ = await first_update(server, client)
    peer.refuse(grpc.StatusCode.INVALID_ARGUMENT, "REQUEST_TOO_SLOW")
    coming = asyncio.ensure_future(anext(updates))
    peer = await server.accept()
    peer.show(*await peer.calls(), 2)
    assert (await coming).game.version == 2
    lost, back = notices
    assert (lost.status, lost.reason, back) == (grpc.StatusCode.UNAVAILABLE, "", "back")
    assert "REQUEST_TOO_SLOW" in lost.message


async def test_a_write_that_meets_the_end_of_the_stream_is_a_lost_connection(server):
    """In asyncio, gRPC then gives INTERNAL in place of the stream's own status."""
    async with AsyncClient(server.address, session=True) as client:
        attempt = client._start_in_session(_calls.get_game("game"), WAIT_SECONDS)
        (await server.accept()).refuse(grpc.StatusCode.INTERNAL, "")
        with pytest.raises(grpc.RpcError) as caught:
            await attempt.result()
    assert caught.value.error.status is grpc.StatusCode.UNAVAILABLE


async def test_a_session_is_kept_if_it_speaks_between_a_timeout_and_the_retry(server, client, notices):
    """As when the program was held up, and the timeout comes before the answer is read."""
    updates, peer, watch = await first_update(server, client)
    with pytest.raises(grpc.RpcError):
        await client._start_in_session(_calls.get_game("game"), 0).result()
    assert client._session.error is None
    peer.show(watch, 2)
    assert (await anext(updates)).game.version == 2
    session = client._session
    client._start_in_session(_calls.get_game("game"), WAIT_SECONDS)
    assert (client._session, notices) == (session, [])


@pytest.mark.parametrize("form", [Client, AsyncClient])
async def test_a_session_without_heartbeats_is_replaced(server, options, notices, form, monkeypatch):
    client = form(server.address, **options)
    updates = client.watch_game("game")
    monkeypatch.setattr(_session, "CHECK_EVERY_SECONDS", 0.05)
    reading = asyncio.ensure_future(asyncio.to_thread(list, updates) if form is Client else anext(updates))
    await server.accept()
    await server.accept()
    await (asyncio.to_thread(client.close) if form is Client else client.close())
    with pytest.raises(SkyjoError, match="closed"):
        await reading
    assert "heartbeat" in notices[0].message


async def test_a_heartbeat_keeps_a_session(server, client):
    _, peer, _ = await first_update(server, client)
    session = client._session
    for received in 2, 3:
        for _ in range(_session.MAX_SILENT_CHECKS - 1):
            session._check()
        peer.responses.put(v1.OpenSessionResponse())
        await eventually(lambda received=received: session.received == received)
    assert session.error is None


async def test_closing_leaves_no_task(server, client):
    _, peer, _ = await first_update(server, client)
    await client.close()
    assert not [task for task in asyncio.all_tasks() if task.get_name() == "skyjo-session"]
    await eventually(lambda: not peer.context.is_active())


@pytest.mark.parametrize("is_closed", [True, False])
async def test_a_client_that_is_closed_or_dropped_leaves_no_thread(server, is_closed, monkeypatch):
    def own_threads():
        return [thread for thread in set(threading.enumerate()) - before if thread.name == "skyjo-session"]

    monkeypatch.setattr(_session, "CHECK_EVERY_SECONDS", 0.05)
    monkeypatch.setattr(_session, "MAX_SILENT_CHECKS", 10_000)
    before = set(threading.enumerate())
    client = Client(server.address, session=True)
    answer = asyncio.ensure_future(asyncio.to_thread(client.get_game, "game"))
    peer = await server.accept()
    peer.show(*await peer.calls(), 1)
    await answer
    assert own_threads()
    if is_closed:
        client.close()
    else:
        del client
    wait_until(lambda: not own_threads() and not peer.context.is_active())
