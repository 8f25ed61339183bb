"""Real server processes on one real Redis."""

import asyncio
import itertools
import random
import secrets
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from skyjo.v1 import game_pb2 as pb
from tests.support.api import GrpcApi, HttpApi, Refused
from tests.support.games import DRAW, deal, kinds, opened, result_of
from tests.support.processes import Replica
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def pair(redis_server):
    shared = {"store": redis_server.url, "namespace": secrets.token_hex(4), "token_rate": 100_000}
    with Replica(**shared) as first, Replica(**shared) as second:
        yield first, second


@asynccontextmanager
async def clients(first, second):
    async with GrpcApi(first) as one, GrpcApi(second) as other:
        yield one, other


@pytest.fixture
async def apis(pair):
    async with clients(*pair) as both:
        yield both


async def test_a_game_alternates_between_replicas_move_by_move(apis):
    table = await deal(apis[0], "ana", "ben", "cy")
    for version, api in enumerate(itertools.cycle(apis), 2):
        view = (await table.step(api, seen_version=version - 1)).game
        assert view.version == version
        if view.HasField("outcome"):
            break
    assert view.outcome.reason == pb.END_REASON_TARGET_SCORE
    assert await table.events(api=apis[0]) == await table.events(api=apis[1])


async def test_sixteen_opening_reveals_at_once_are_all_accepted(apis):
    table = await deal(apis[0], *"abcdefgh")
    reveals = (table.move(p, {"reveal": n}, apis[n], seen_version=1) for p in table.tokens for n in (0, 1))
    assert sorted(answer.game.version for answer in await asyncio.gather(*reveals)) == list(range(2, 18))
    assert Counter(kinds(await table.events())) == {"round_dealt": 1, "card_revealed": 16, "turn_started": 1}


async def test_eight_copies_of_one_request_make_one_move(apis):
    table = await opened(apis[0])
    answers = await asyncio.gather(*(table.move("ana", DRAW, api, request_id="once") for api in apis * 4))
    assert sorted(answer.duplicate for answer in answers) == [False, *[True] * 7]
    assert all(answer.events == answers[0].events for answer in answers)
    assert (await table.view()).version == 6


async def test_watchers_that_hang_up_and_resume_elsewhere_get_exactly_the_history(pair, apis):
    table = await deal(apis[0], "ana", "ben", "bot", rules={"max_rounds": 2})

    async def watch(viewer, ways, rng):
        events = []
        for api in itertools.cycle(ways):
            after = events[-1].version if events else 0
            async with api.WatchGame(game_id=table.id, player_id=viewer, after_version=after) as messages:
                async for message in messages:
                    events += message.events
                    if message.game.HasField("outcome"):
                        return events
                    if rng.random() < 0.3:
                        break
        return None

    async with HttpApi(pair[1]) as http:
        viewers = ["ana", "ben", "bot", ""]
        watchers = (watch(viewer, [*apis, http], random.Random(viewer)) for viewer in viewers)
        _, *watched = await asyncio.gather(table.play_out(), *watchers)
    assert watched == [await table.events(viewer) for viewer in viewers]


async def test_of_a_move_and_its_timeout_exactly_one_counts(apis):
    async def race(offset):
        rules = {"turn_timeout": {"nanos": 500_000_000}, "opening_timeout": {"seconds": 600}}
        table = await opened(apis[0], rules=rules)
        view = await table.view()
        await asyncio.sleep((view.deadline.ToMilliseconds() - view.server_time.ToMilliseconds() + offset) / 1000)
        try:
            await table.move("ana", {"take_discard": 5}, apis[1], seen_version=5)
            expected = ["card_swapped", "turn_started"]
        except Refused as refusal:
            assert refusal.reason in ("NOT_YOUR_TURN", "STALE_VERSION")
            expected = ["turn_timed_out", "card_drawn", "card_discarded", "card_revealed", "turn_started"]
        await table.until(lambda view: view.version >= 7)
        await apis[0].AbortGame(game_id=table.id)
        events = await table.events()
        assert kinds(event for event in events if event.version == 6) == expected
        assert next(event for event in events if event.version == 7).player_id == "ben"
        return expected[0]

    # A timeout waits for the other replica's next heartbeat, so the race can be up to 0.6 s after the deadline.
    winners = await asyncio.gather(*map(race, [-500, *range(0, 601, 40), 2000]))
    assert set(winners) == {"card_swapped", "turn_timed_out"}


async def test_kill_9_in_mid_game_loses_nothing(running, store_url, namespace):
    replica = running(Replica(store=store_url, namespace=namespace, token_rate=100_000))
    async with GrpcApi(replica) as api:
        table = await deal(api, rules={"max_rounds": 2})
        acknowledged = []

        async def play():
            while answer := await table.step():
                acknowledged.extend((event.version, event.WhichOneof("kind")) for event in answer.events)

        playing = asyncio.create_task(play())
        await eventually(lambda: len(acknowledged) > 20)
        replica.kill()
        with pytest.raises(Refused):
            await playing
    async with GrpcApi(replica.start()) as table.api:
        stored = [(event.version, event.WhichOneof("kind")) for event in await table.events()]
        assert stored[1 : len(acknowledged) + 1] == acknowledged
        assert (await table.play_out()).phase == pb.PHASE_FINISHED


async def test_the_clocks_of_a_replica_that_has_shut_down_run_on_in_another(running, redis_server, namespace):
    maker, survivor = (running(Replica(store=redis_server.url, namespace=namespace)) for _ in range(2))
    rules = {"opening_timeout": {"seconds": 2}, "turn_timeout": {"nanos": 100_000_000}, "max_rounds": 1}
    async with clients(maker, survivor) as (doomed, api):
        tables = await asyncio.gather(*(deal(doomed, rules=rules) for _ in range(20)))
        maker.popen.terminate()
        for table in tables:
            assert (await table.until_over(api)).phase == pb.PHASE_FINISHED
        for table in tables:
            events = await table.events(api=api)
            timeouts = [event for event in events if event.HasField("turn_timed_out")]
            starts = [event for event in events if event.HasField("turn_started")]
            assert [event.player_id for event in timeouts] == ["ana", "ben", *(event.player_id for event in starts)]
            due = [events[0].time.ToMilliseconds() + 2000] * 2 + [start.time.ToMilliseconds() + 100 for start in starts]
            assert all(0 <= event.time.ToMilliseconds() - at <= 1000 for event, at in zip(timeouts, due, strict=True))


async def test_a_kill_between_the_last_move_and_the_result_loses_no_result(running, redis_server, namespace):
    with redis_server.client() as redis:
        redis.execute_command("ACL", "SETUSER", namespace, "on", ">secret", "~*", "&*", "+@all")
        doomed = running(Replica(store=redis_server.url.replace("//", f"//{namespace}:secret@"), namespace=namespace))
        # From now on it may use every key but the feed of results, which holds it exactly between the two.
        redis.execute_command("ACL", "SETUSER", namespace, "resetkeys", f"~{namespace}:{{*")
        async with GrpcApi(doomed) as api:
            table = await deal(api, rules={"max_rounds": 1})
            outcome = (await table.play_out()).outcome
        doomed.kill()
        assert not redis.exists(f"{namespace}:results")
    async with GrpcApi(running(Replica(store=redis_server.url, namespace=namespace))) as api:
        assert (await result_of(api, table.id)).game.outcome == outcome
