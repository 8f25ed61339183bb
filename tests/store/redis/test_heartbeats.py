"""What a Redis concludes from the heartbeats of several replicas. tests/faults/test_outages.py has real faults."""

import pytest

from skyjo.store.heartbeats import GRACE, HANDOVER, Heartbeat, Outage, merged
from skyjo.store.redis.keys import Keys
from skyjo.units import HOUR
from tests.support.local import open_store


@pytest.fixture
async def send(redis_server, namespace):
    store = await open_store(redis_server.url, namespace)
    yield lambda *fields, **more: store.heartbeats.send(0, Heartbeat(*fields, **more))
    await store.close()


@pytest.fixture
def shard(redis_server, namespace, running):
    return running(redis_server.client()), Keys(namespace).partitions[0]


async def test_heartbeats_that_were_written_and_never_confirmed_are_an_outage_even_from_a_replicas_first(send):
    unconfirmed = await send()
    vitals = await send(follows_failure=True)
    assert merged(*vitals.outages) == (Outage(unconfirmed.now, vitals.now + GRACE),)


@pytest.mark.parametrize("follows_move", [False, True])
async def test_an_old_heartbeat_is_that_of_a_back_up_unless_slots_have_moved(send, shard, follows_move):
    (redis, keys), previous = shard, (await send()).now
    redis.set(keys.heartbeat, previous - HOUR)
    vitals = await send(previous, follows_move=follows_move)
    assert (Outage(previous - HOUR, vitals.now + GRACE) in vitals.outages) != follows_move


async def test_a_silent_replica_is_an_outage_and_is_then_waited_for_no_longer(send, shard):
    (redis, keys), now = shard, (await send()).now
    redis.zadd(keys.replicas, {"silent": now - 3000})
    vitals = await send()
    assert Outage(now - 3000, now - 3000 + HANDOVER + GRACE) in vitals.outages
    assert (vitals.known_until, redis.zcard(keys.replicas)) == (vitals.now, 1)
