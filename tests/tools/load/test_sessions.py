"""What only `--session` does. The checks themselves run every way, in test_checks.py."""

import asyncio
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from skyjo.tools.load.client import Failure, Move
from skyjo.tools.load.deployment import connect
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.session.encodings import Json, Protobuf
from skyjo.tools.load.session.session import Session, session_lost
from skyjo.transport.limits import MAX_REQUEST_BYTES
from skyjo.v1.session_service_pb2 import OpenSessionRequest
from tests.faults.deployments import metric
from tests.support.processes import Replica
from tests.support.waiting import eventually
from tests.tools.load.pools import SESSIONS, make_moves

DRAW = Move("draw")


async def has_streams(replica, way, sessions, watches):
    sample = f'skyjo_streams{{{{method="{{}}",transport="{way.transport}"}}}}'
    return [await metric(replica, sample.format(name)) for name in ("OpenSession", "WatchGame")] == [sessions, watches]


async def test_grpc_has_one_session_for_all_games_and_a_watch_that_is_given_up_is_cancelled(replica):
    way = SESSIONS["grpc-session"]
    async with way.pool(replica, games=3, watchers=4) as pool:
        await make_moves(pool, 8)
        await eventually(lambda: has_streams(replica, way, sessions=1, watches=12))
        pool.games[0].watchers[0].task.cancel()
        await eventually(lambda: has_streams(replica, way, sessions=1, watches=11))
    await eventually(lambda: has_streams(replica, way, sessions=0, watches=0))


@pytest.mark.parametrize("name", ["websocket", "websocket-json"])
async def test_each_seat_and_spectator_has_one_websocket_until_its_game_is_deleted(replica, name):
    way = SESSIONS[name]
    async with way.pool(replica, games=2, seats=3, watchers=5) as pool:
        await make_moves(pool, 6)
        await eventually(lambda: has_streams(replica, way, sessions=10, watches=10))
        await pool.games[0].check_and_delete()
        await eventually(lambda: has_streams(replica, way, sessions=5, watches=5))
        pool.games[1].watchers[0].task.cancel()
        await eventually(lambda: has_streams(replica, way, sessions=5, watches=4))


async def test_play_goes_on_in_new_sessions_after_a_shutdown_and_after_a_stall(running, monkeypatch):
    server = running(Replica())
    async with AsyncExitStack() as stack:
        pools = [await stack.enter_async_context(way.pool(server, watchers=4)) for way in SESSIONS.values()]

        async def play(until_all_meet):
            playing = asyncio.gather(*(make_moves(pool, 4) for pool in pools))
            await eventually(lambda: all(pool.deployment.tally.errors[until_all_meet] for pool in pools))
            return playing

        await asyncio.to_thread(server.terminate)
        playing = await play(until_all_meet="SHUTTING_DOWN")
        await asyncio.to_thread(server.start)
        await playing

        server.freeze()
        with monkeypatch.context() as patch:
            patch.setattr("skyjo.tools.load.session.session.CALL_SECONDS", 0.1)
            playing = await play(until_all_meet="DEADLINE_EXCEEDED")
        server.thaw()
        await playing
    for tally in (pool.deployment.tally for pool in pools):
        assert (tally.moves, len(tally.watcher_delay), tally.faults) == (8, 32, {})


@pytest.mark.parametrize(("status", "is_retried"), [(307, False), (404, False), (503, True)])
async def test_a_refused_handshake_is_named_and_no_redirect_is_followed(status, is_retried):
    paths = []

    async def refuse(request):
        paths.append(request.path)
        return web.Response(status=status, headers={"location": "/elsewhere"})

    async with RawTestServer(refuse, host="127.0.0.1") as server:
        client = connect(Target.parse(f"http://127.0.0.1:{server.port}"), Plan((), session=True))
        with pytest.raises(Failure, match=f"HTTP_{status}") as raised:
            await client.move("game", "token", DRAW, "request", 1)
        await client.close()
    assert (paths, raised.value.retry_after is not None) == (["/v1/session"], is_retried)


class RecordingLink:
    def __init__(self):
        self.sent = []
        self.responses = asyncio.Queue()
        self.receive = self.responses.get

    async def send(self, message):
        self.sent.append(message)

    @asynccontextmanager
    async def connect(self):
        yield self


async def test_calls_that_are_ready_together_go_in_as_few_messages_as_the_server_takes():
    link = RecordingLink()
    session = Session(link.connect(), Protobuf())
    moves = [asyncio.create_task(session.move("game", "t" * 100, DRAW, "request", 1)) for _ in range(600)]

    def ids_sent():
        return {call.id for message in link.sent for call in OpenSessionRequest.FromString(message).calls}

    await eventually(lambda: len(ids_sent()) == 600)
    assert [len(message) <= MAX_REQUEST_BYTES for message in link.sent] == [True, True]
    session.close()
    assert set(map(str, await asyncio.gather(*moves, return_exceptions=True))) == {str(session_lost())}


@pytest.mark.parametrize(
    ("encoding", "response"),
    [
        (Protobuf(), b"\xff"),
        (Protobuf(), b"\x0a\x02\x08\x01"),  # a reply with only an id
        (Json(), b"<html>"),
        (Json(), b'{"replies":[{"id":1}]}'),
        (Json(), b'{"replies":[{"id":1,"end":{"code":8,"retryDelay":"soon"}}]}'),
    ],
)
async def test_a_malformed_response_is_a_bad_answer(encoding, response):
    link = RecordingLink()
    link.responses.put_nowait(response)
    session = Session(link.connect(), encoding)
    async with aclosing(session.watch("game", "token", 0)) as updates:
        with pytest.raises(Failure, match="BAD_ANSWER"):
            await anext(updates)
    session.close()
