"""The heartbeats that outages are found by, in Redis."""

from functools import partial

from skyjo.store.interface import Heartbeats
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import TURNS_PARTITION, Keys, Partition
from skyjo.store.redis.router import Router


class RedisHeartbeats(Heartbeats):
    """Each node has a heartbeat of its own, in the first partition that it holds."""

    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys
        self._confirmed_at: dict[Partition, int] = {}

    async def send(self, longest_gap: int) -> None:
        firsts = self._router.first_on_each_node(self._keys.partitions)
        await self._router.on_each(firsts, partial(self._send_to, longest_gap))

    async def _send_to(self, longest_gap: int, partition: Partition) -> None:
        beat = self._record_previous if self._router.waits_for_replica(partition.slot) else self._record
        await beat(longest_gap, partition)

    async def last_outage_end(self, game_id: str, longest_gap: int, needs_turns: bool = False) -> int:
        needed = {self._keys.partition_of(game_id)}
        if needs_turns:
            needed.add(self._keys.partitions[TURNS_PARTITION])
        groups = self._router.by_node(self._keys.partitions)
        return max([await self._record(longest_gap, group[0]) for group in groups if needed.intersection(group)])

    async def _record(self, longest_gap: int, partition: Partition) -> int:
        self._router.require_changes(partition.slot)
        # The fence comes first, since a write that no Redis replica confirms stays in the primary.
        if self._router.waits_for_replica(partition.slot):
            await self._router.run(scripts.FENCE, partition.slot, (partition.fence,))
        _, outage_end = await self._router.run(scripts.HEARTBEAT, partition.slot, (partition.heartbeat,), longest_gap)
        return int(outage_end)

    async def _record_previous(self, longest_gap: int, partition: Partition) -> None:
        """Records the heartbeat before this one, which a Redis replica has confirmed by now. That needs no fence."""
        if (previous := self._confirmed_at.pop(partition, 0)) == 0:
            await self._record(longest_gap, partition)
        beat = scripts.HEARTBEAT_AS_FENCE, partition.slot, (partition.heartbeat,), longest_gap, previous
        self._confirmed_at[partition], _ = await self._router.run(*beat)
