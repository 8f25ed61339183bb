"""The shipped clients play under clocks of 3 s and banks, through the shipped proxy, while servers fail."""

import asyncio
from itertools import pairwise

import pytest
from skyjo_client import AsyncClient

from tests.deploy.players import STARTING_SECONDS, start_players
from tests.deploy.stack import behind_proxy, counted, services
from tests.faults.clocks import (
    GRACE,
    HANDOVER,
    LONGEST_GAP,
    Span,
    ids_on,
    now,
    passed,
    side_by_side,
    timed,
    verified_steps,
)
from tests.faults.deployments import Cluster, once_available, successor_of
from tests.support.api import GrpcApi
from tests.support.games import deal
from tests.support.processes import API_KEY, RedisServer
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(900)  # the first run also compiles the Go and Java clients

CLOCK, BANK, THINKING, MOST_PAID = 3000, 60_000, 300, 1000
PLAIN = {"opening_timeout": {"seconds": CLOCK // 1000}, "turn_timeout": {"seconds": CLOCK // 1000}}
ONE_MISS_LOSES = {"opening_cards": 1, "max_timeouts": 1, "on_leave": "ON_LEAVE_FORFEIT"}
SHARD = 1  # It has every game, and is the one that is stopped.
IDS = ids_on(SHARD)


def bank_of(time):
    return {"time_bank": {"seconds": time // 1000}}


def outside(spans, hole):
    """How much of these spans lies before or after the hole."""
    return sum(end - start - max(0, min(end, hole.end) - max(start, hole.start)) for start, end in spans)


class LongGame:
    """Ana plays a bot on a Python client with its default settings, and notes when she thinks. Each move is a turn."""

    def __init__(self, rules, session):
        self._rules = rules | {"opening_cards": 1, "target_score": 1000}
        self._session = session
        self.thoughts = []

    async def play(self, host, proxy, is_enough):
        self._dealt_at = now()
        self._id = (await deal(host, "ana", "bot", game_id=next(IDS), rules=self._rules)).id
        async with AsyncClient(proxy.grpc, API_KEY, session=self._session) as client:
            seat = client.seat(self._id, "ana")
            async for view in seat.turns():
                offered_at = now()
                await passed(offered_at + THINKING)
                self.thoughts.append(Span(offered_at, now()))
                self._ana = (await seat.move(view.legal_moves[-1])).game.players[0]
                if is_enough.is_set():
                    break
            self._ended_at = now()
            await host.AbortGame(game_id=self._id)

    async def check(self, host, began, outage_end):
        assert not any(step.HasField("timeout") for step in await verified_steps(host, self._id))
        waits = [Span(before.end, after.start) for before, after in pairwise(self.thoughts)]
        assert max(wait.end for wait in waits if wait.start < began.start + GRACE) < outage_end
        if self._ana.HasField("time_bank"):
            thought = outside(self.thoughts, Span(began.start - LONGEST_GAP, outage_end))
            had = outside([(self._dealt_at, self._ended_at)], Span(began.end, outage_end))
            assert 0 < thought <= BANK - self._ana.time_bank.ToMilliseconds() <= had + MOST_PAID


async def answer(player, tables, bell):
    """Makes one move into the fault, and the other once the player's own watch has told of what came after it."""
    player.move_in(tables[0].id)
    version = str((await bell).game.version)
    await eventually(lambda: version in player.said("event"))
    player.move_in(tables[1].id)


async def play_through(begin, end, down_for, host, proxy, players, watched):
    """Each of the players has two openings to make against Ben, who never comes. Four long games go on meanwhile."""
    long_games = [LongGame(rules, session) for rules in (PLAIN, bank_of(BANK)) for session in (False, True)]
    is_enough, was_paused = asyncio.Event(), (await watched.view(api=host)).paused

    async def mend():
        await passed(began.end + down_for)
        await timed(end)

    async with asyncio.TaskGroup() as tasks:
        for game in long_games:
            tasks.create_task(game.play(host, proxy, is_enough))
        await eventually(lambda: all(len(game.thoughts) > 1 for game in long_games))
        clocks, dealt_at = [PLAIN, bank_of(CLOCK)] * len(players), now()
        tables = await asyncio.gather(*(deal(host, game_id=next(IDS), rules=ONE_MISS_LOSES | each) for each in clocks))
        began = await timed(begin)
        tasks.create_task(mend())
        bell = tasks.create_task(once_available(lambda: host.SetPaused(game_id=watched.id, paused=not was_paused)))
        for number, player in enumerate(players):
            pair = tables[2 * number : 2 * number + 2]
            tasks.create_task(answer(player, pair[::-1] if was_paused else pair, bell))
        await bell
        # A clock that begins in an outage starts at its end, and so shows that.
        late = await once_available(lambda: deal(host, game_id=next(IDS), rules=bank_of(100 * BANK)))
        await passed(began.start + GRACE)
        endings = [await table.until_over(host) for table in tables]
        is_enough.set()

    outage_end = (await late.view()).deadline.ToMilliseconds() - 100 * BANK
    for game in long_games:
        await game.check(host, began, outage_end)
    for number, view in enumerate(endings):
        steps = await verified_steps(host, view.game_id)
        made = [(step.player_id, step.WhichOneof("kind")) for step in steps]
        assert made == [("ana", "move"), ("ben", "timeout")], players[number // 2].name
        assert steps[1].time.ToMilliseconds() >= outage_end
        if view.rules.HasField("time_bank"):
            paid = CLOCK - view.players[0].time_bank.ToMilliseconds()
            assert paid <= began.end - dealt_at + MOST_PAID, players[number // 2].name


class Stack:
    """Two replicas behind the proxy, and a player on each client, who all watch one game."""

    async def start(self, running, store, commands, page_url):
        self.replicas, self.proxy = running(behind_proxy(services(SKYJO_CORS_ORIGINS=page_url), store.url))
        async with GrpcApi(self.proxy) as api:
            self.watched = await deal(api, game_id=next(IDS))
        self.players = running(start_players(commands, self.proxy, self.watched.id))
        return self

    async def survives(self, begin, end, down_for, spared):
        await eventually(self.proxy.is_ready)
        assert all(counted(replica, "skyjo_streams") for replica in self.replicas if replica is not spared)
        async with GrpcApi(spared) as host:
            await play_through(begin, end, down_for, host, self.proxy, self.players, self.watched)


async def test_a_fault_costs_no_turn_and_at_most_a_second_and_the_absent_still_time_out(running, commands, page_url):
    """An outage would hide a second fault for 15 s, so two stacks share the four."""
    stores = running(RedisServer()), running(Cluster("--cluster-require-full-coverage", "no"))
    single, sharded = [await Stack().start(running, store, commands, page_url) for store in stores]
    for player in *single.players, *sharded.players:
        player.wait_for("event", 1, timeout=STARTING_SECONDS)

    async def killed_and_frozen():
        first, second = single.replicas
        await single.survives(first.kill, first.start, HANDOVER, spared=second)  # The second now has every watch.
        await single.survives(second.freeze, second.thaw, HANDOVER + GRACE, spared=first)

    async def restarted_and_without_a_shard():
        (first, second), shard = sharded.replicas, stores[1].shards[SHARD]
        async with successor_of(first) as restart:
            await sharded.survives(first.kill, restart, 0, spared=second)
        await sharded.survives(shard.terminate, shard.start, CLOCK, spared=first)

    await side_by_side(killed_and_frozen(), restarted_and_without_a_shard())
