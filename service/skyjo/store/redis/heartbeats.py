"""The heartbeats that outages are found by, in Redis."""

from collections.abc import Collection, Sequence
from itertools import chain

from skyjo.store.heartbeats import GRACE, HANDOVER, KEPT_FOR, LONGEST_GAP, Heartbeat, Heartbeats, Outage, Vitals
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import TURNS_PARTITION, Keys
from skyjo.store.redis.router import Router


class RedisHeartbeats(Heartbeats):
    """The parts are the partitions. A shard keeps its heartbeats in the first that it holds, and has that number."""

    def __init__(self, router: Router, keys: Keys, sender_id: bytes) -> None:
        self._router = router
        self._keys = keys
        self._sender_id = sender_id

    def shards(self) -> Sequence[int]:
        firsts = {each: group[0] for group in self._router.by_shard(self._keys.partitions) for each in group}
        return [firsts[partition].number for partition in self._keys.partitions]

    def parts_of(self, game_id: str, needs_turns: bool) -> Collection[int]:
        own = self._keys.partition_of(game_id).number
        return (own, TURNS_PARTITION) if needs_turns else (own,)

    async def send(self, shard: int, heartbeat: Heartbeat) -> Vitals:
        partition = self._keys.partitions[shard]
        now, known_until, times = await self._router.run(
            scripts.HEARTBEAT,
            partition.slot,
            (partition.heartbeat, partition.replicas, partition.outages),
            self._sender_id,
            *map(int, (heartbeat.is_goodbye, heartbeat.follows_failure, heartbeat.follows_move)),
            heartbeat.previous,
            *(LONGEST_GAP, HANDOVER, GRACE, KEPT_FOR),
            *chain.from_iterable(heartbeat.outages),
        )
        return Vitals(now, known_until, read_outages(times))


def read_outages(times: Sequence[bytes]) -> list[Outage]:
    """The outages in a sorted set, from its members and their scores."""
    return [Outage(int(start), int(end)) for start, end in zip(times[::2], times[1::2], strict=True)]
