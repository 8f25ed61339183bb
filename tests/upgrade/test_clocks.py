"""Games that the real release 1.1 played by its rules for clocks keep their past, play on by today's, and verify."""

import asyncio
import time

import pytest

from skyjo.store.heartbeats import GRACE, LONGEST_GAP
from skyjo.tools.verify.replay import verify
from skyjo.v1 import game_pb2 as pb
from tests.support.api import GrpcApi
from tests.support.games import DRAW, deal, opened
from tests.support.processes import Replica
from tests.support.waiting import eventually
from tests.upgrade.old_store import ready
from tests.upgrade.releases import RELEASE_1_1

HOUR = {"seconds": 3600}
FORFEIT = {"on_leave": "ON_LEAVE_FORFEIT", "max_rounds": 1}
SHORT_TURNS = {"turn_timeout": {"seconds": 2}, "opening_timeout": HOUR}


async def set_away(table, player, *absences):
    for away in absences:
        await table.api.SetAway(game_id=table.id, player_id=player, away=away)


async def pause(table, paused=True):
    return (await table.api.SetPaused(game_id=table.id, paused=paused)).game


async def timeouts_after_a_draw(api):
    """Today Ana's second timeout would make her leave."""
    table = await opened(api, rules={**FORFEIT, **SHORT_TURNS, "max_timeouts": 2})
    for _ in range(2):
        await table.move("ana", DRAW)
        await table.until(lambda view: view.current_player_id == "ben")
        await table.move("ben", {"take_discard": 0})
    await pause(table)
    return table


async def long_absence(api):
    """Today Ana would leave after the fifth of these turns."""
    table = await opened(api, rules={**FORFEIT, "max_away": HOUR, "max_rounds": 3, "target_score": 1000})
    await set_away(table, "ana", True)
    await steps_of_ben(table, 16)
    return table


async def steps_of_ben(table, count):
    for _ in range(count):
        await eventually(table.step)
    await table.until(lambda view: view.waiting_for)


async def restarted_clocks(api):
    table = await deal(api, "ana", "bot", rules={"turn_timeout": HOUR, "max_away": HOUR, "max_rounds": 1})
    await table.until(lambda view: view.version == 3)
    await set_away(table, "ana", True)
    await pause(table)
    await pause(table, False)
    await set_away(table, "ana", False)
    return table


async def forfeit_to_one_who_never_moved(api):
    table = await deal(api, rules=FORFEIT)
    await api.LeaveGame(game_id=table.id, player_id="ana")
    return table


async def only_ben_has_moved(api):
    table = await deal(api, rules=FORFEIT)
    await table.move("ben", {"reveal": 0})
    return table


async def restarted_by_an_outage(api, replica):
    table = await opened(api, rules={**SHORT_TURNS, "max_rounds": 1})
    replica.freeze()
    thaw_at = time.monotonic() + LONGEST_GAP / 1000 + 0.2
    await eventually(lambda: time.monotonic() > thaw_at)
    replica.thaw()
    await table.until(lambda view: view.current_player_id == "ben")
    await pause(table)
    return table


async def history(table):
    """The events and every version of the past, as release 1.1 knows them."""
    events = await table.events("ana")
    versions = range(1, events[-1].version + 1)
    past = [(await table.api.GetGame(game_id=table.id, player_id="ana", at_version=at)).game for at in versions]
    return list(map(RELEASE_1_1.api.read, events)), list(map(RELEASE_1_1.api.read, past))


@pytest.mark.parametrize("release", [RELEASE_1_1], ids=["1.1.0"])
async def test_they_keep_their_history_and_past_and_play_on_and_verify(release, store_url, running):
    old = running(release.replica(store=store_url))
    async with GrpcApi(old) as api:
        after_an_outage = await restarted_by_an_outage(api, old)
        scenes = timeouts_after_a_draw, long_absence, restarted_clocks, forfeit_to_one_who_never_moved
        drew, absent, restarted, forfeited = await asyncio.gather(*(scene(api) for scene in scenes))
        ben_wins, nobody_wins = await only_ben_has_moved(api), await only_ben_has_moved(api)
        tables = after_an_outage, drew, absent, restarted, forfeited, ben_wins, nobody_wins
        histories = [await history(table) for table in tables]
        old_record, before = (await api.GetRecord(game_id=forfeited.id)).record, await restarted.view()
    assert await asyncio.to_thread(old.terminate) == 0

    async with GrpcApi(await ready(running(Replica(store=store_url)))) as api:
        for table in tables:
            table.api = api
        assert [await history(table) for table in tables] == histories
        after = await restarted.until(lambda view: view.deadline != before.deadline)
        put_off_by = after.deadline.ToMilliseconds() - before.deadline.ToMilliseconds()
        turn_began_at = before.deadline.ToMilliseconds() - 3_600_000
        assert GRACE < put_off_by <= GRACE + after.server_time.ToMilliseconds() - turn_began_at

        await steps_of_ben(absent, 16)
        ana = (await absent.view()).players[0]
        assert ana.away and ana.stand_in_turns > 5
        assert (await api.LeaveGame(game_id=ben_wins.id, player_id="ana")).game.outcome.winner_ids == ["ben"]
        assert (
            await api.LeaveGame(game_id=nobody_wins.id, player_id="ben")
        ).game.outcome.reason == pb.END_REASON_NO_SHOW
        for table in drew, after_an_outage:
            await pause(table, False)
        await asyncio.gather(*(table.play_out() for table in (drew, after_an_outage, absent, restarted)))

        for table, (events, past) in zip(tables, histories, strict=True):
            record = (await api.GetRecord(game_id=table.id)).record
            assert verify(record).version == (await table.view()).version
            assert record.earlier_rules_through == (0 if table is forfeited else len(past))
            if table in (drew, restarted):
                later_events, later_past = await history(table)
                assert (later_events[: len(events)], later_past[: len(past)]) == (events, past)
    assert verify(old_record).outcome.winners == (1,)
