"""What keeps a session open, and how it ends. tests/faults has SIGTERM, and waits out the real ten seconds."""

import asyncio
import time

from prometheus_client import REGISTRY

from skyjo.transport.session import outbox
from skyjo.transport.session import session as session_module
from tests.support.api import refused
from tests.support.games import deal
from tests.support.session_calls import cancel, outcome, outcomes, read, reveal, watch
from tests.support.sessions import SESSIONS, GrpcSession, ProtobufSession
from tests.support.waiting import eventually


def test_the_waits_are_those_that_are_promised():
    assert (outbox.HEARTBEAT_INTERVAL, session_module.FIRST_CALL_LIMIT) == (15_000, 10_000)


async def test_each_silence_ends_in_an_empty_message(server, table, monkeypatch):
    monkeypatch.setattr(outbox, "HEARTBEAT_INTERVAL", 100)

    async def check(kind):
        async with kind(server) as session:
            await asyncio.sleep(0.05)  # a heartbeat that is timed from the start would now come too soon
            asked_at = time.monotonic()
            await session.ask(watch(1, table))
            for beat in 1, 2, 3:
                assert not session.decode(await session.read()).replies
                assert time.monotonic() - asked_at >= 0.1 * beat
            assert outcomes(await session.ask(read(2, table))) == ["get_game"]

    await asyncio.gather(*map(check, SESSIONS))


async def test_only_a_call_that_is_accepted_keeps_a_session_open(server, table, monkeypatch):
    monkeypatch.setattr(session_module, "FIRST_CALL_LIMIT", 1500)

    async def is_closed_despite(kind, *calls):
        async with kind(server) as session:
            with refused("REQUEST_TOO_SLOW") as caught:
                await session.send(*calls)
                while True:
                    assert outcome(await session.reply()) in ("BAD_CREDENTIAL", "VERSION_AHEAD")
            assert caught.value.status == "DEADLINE_EXCEEDED"

    async def outlasts_the_others(kind, call):
        async with kind(server) as session:
            await session.ask(call)
            unaccepted = [], [cancel(1)], [read(1, table, "wrong"), watch(2, table, after_version=99)]
            await asyncio.gather(*(is_closed_despite(kind, *calls) for calls in unaccepted))
            assert outcomes(await session.ask(read(2, table))) == ["get_game"]

    await asyncio.gather(*(outlasts_the_others(kind, call(1, table)) for kind in SESSIONS for call in (read, watch)))


async def test_a_caller_who_ends_its_sending_gets_the_rest_and_then_ok(server, table, held_moves):
    async with GrpcSession(server) as session:
        await session.ask(watch(1, table))
        await session.send(reveal(2, table))
        await session.end_sending()
        await eventually(lambda: held_moves.count)
        held_moves.release()
        assert set(outcomes([await session.reply(), await session.reply()])) == {"make_move", "watch_game"}
        await server.api.AbortGame(game_id=table.id)
        assert outcomes([await session.reply(), await session.reply()]) == ["watch_game", 0]
        assert await session.reply() is None


async def test_a_session_with_no_call_ends_with_ok_when_its_sending_does(server):
    async with GrpcSession(server) as session:
        await session.end_sending()
        assert await session.reply() is None


def open_streams(kind, method):
    return REGISTRY.get_sample_value("skyjo_streams", {"transport": kind.transport, "method": method})


async def test_hanging_up_ends_the_watches_but_not_a_move(kind, server, held_moves):
    table = await deal(server.api, rules={"presence": True})
    async with kind(server) as session:
        await session.ask(watch(1, table, table.tokens["ana"]))
        await session.send(reveal(2, table))
        await eventually(lambda: held_moves.count)
        assert (open_streams(kind, "OpenSession"), open_streams(kind, "WatchGame")) == (1, 1)
    await eventually(lambda: open_streams(kind, "OpenSession") == open_streams(kind, "WatchGame") == 0)
    held_moves.release()
    await table.until(lambda view: view.version == 2)
    assert not (await server.api.GetGame(game_id=table.id)).presence.connected_ids


async def test_moves_that_are_sent_just_before_a_close_frame_are_made(server):
    tables = [await deal(server.api) for _ in range(10)]
    async with ProtobufSession(server) as session:
        for n, table in enumerate(tables):
            await session.send(*(reveal(4 * n + k, table, ("ana", "ben")[k % 2], k // 2) for k in range(4)))
        await session.websocket.close()
    for table in tables:
        await table.until(lambda view: view.version == 5)
