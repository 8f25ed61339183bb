"""What the rules for clocks cost a game that has none of them, and one that has a bank."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.rig import Rig, Row, Side, ratio
from benchmarks.servers import Stack
from skyjo.units import HOUR, SECOND
from tests.support.processes import RedisServer, Replica
from tests.upgrade.releases import RELEASE_1_1


async def clocks(rig: Rig) -> list[Row]:
    """Moves go through a session, where the transport hides least of the cost."""
    await asyncio.to_thread(RELEASE_1_1.install)

    def stack(skyjo: Sequence[str | Path]) -> Stack:
        redis = rig.enter_context(RedisServer())
        # Release 1.1 has no `safe` durability, and both sides must pay for the same.
        rig.enter_context(server := Replica(store=redis.url, durability="store", skyjo=skyjo))
        return Stack(server, redis)

    async def side(on: Stack, **plan: Any) -> Side:
        return await rig.side(on.pids, on.server.grpc, session=True, watchers=4, **plan)

    ours, theirs = stack(rig.servers.skyjo), stack([RELEASE_1_1.skyjo])
    sides = await side(ours), await side(theirs), await side(ours, time_bank_ms=HOUR, time_increment_ms=2 * SECOND)
    plain, earlier, banked = await rig.costs(*sides)
    return [
        ratio("A watched move in a game without clocks, against release 1.1", plain, earlier, 1.05, 1.0),
        ratio("The same with a bank and an increment, against one without", banked, plain, None),
    ]
