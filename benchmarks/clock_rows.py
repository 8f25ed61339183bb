"""What the rules for clocks cost a game that has none of them, and one that has a bank."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.rig import Rig, Row, Side, play, ratio
from skyjo.units import HOUR, SECOND
from tests.support.processes import RedisServer, Replica
from tests.upgrade.releases import RELEASE_1_1

_SHORTER = 3  # The differences are small, so there are more rounds, and shorter ones.


async def clocks(rig: Rig) -> list[Row]:
    """Moves go through a session, where the transport hides least of the cost."""
    await asyncio.to_thread(RELEASE_1_1.install)

    async def side(skyjo: Sequence[str | Path], **plan: Any) -> Side:
        redis = rig.enter_context(RedisServer())
        # Release 1.1 has no `safe` durability, and both sides must pay for the same.
        rig.enter_context(server := Replica(store=redis.url, durability="store", skyjo=skyjo))
        pool = await rig.pool(server.grpc, session=True, watchers=4, **plan)
        return Side([server.pid, redis.pid], lambda: play(pool, rig.size.moves_a_game // _SHORTER))

    ours, bank = rig.servers.skyjo, {"time_bank_ms": HOUR, "time_increment_ms": 2 * SECOND}
    sides = await side(ours), await side([RELEASE_1_1.skyjo]), await side(ours, **bank)
    plain, earlier, banked = await rig.costs(*sides, rounds=_SHORTER * rig.size.rounds)
    return [
        ratio("A watched move in a game without clocks, against release 1.1", plain, earlier, 1.05, 1.0),
        ratio("The same with a bank and an increment, against one without", banked, plain, None),
    ]
