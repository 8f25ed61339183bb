"""Time in which no replica could store a move costs nobody a turn or a seat.

Every replica writes a heartbeat to the store, which keeps when the last gap between two of them ended.
"""

import asyncio

from skyjo.engine.clocks import Clock, restart_clocks
from skyjo.model.match import Match
from skyjo.store import Store, StoreError

HEARTBEAT_SECONDS = 0.5
RETRY_SECONDS = 0.05  # soon, since the next heartbeat dates the end of the outage
# In milliseconds.
LONGEST_GAP = 2000  # a longer one is an outage
GRACE = 10_000  # after an outage, for players to find their way back


async def send_heartbeat(store: Store) -> bool:
    try:
        await store.heartbeat(LONGEST_GAP)
    except StoreError:  # the gap that this leaves is the record of it
        return False
    return True


async def send_heartbeats(store: Store) -> None:
    while True:
        is_stored = await send_heartbeat(store)
        await asyncio.sleep(HEARTBEAT_SECONDS if is_stored else RETRY_SECONDS)


async def last_end(store: Store, match: Match) -> int:
    """When the last outage ended for this game. Raises `StoreError` while one lasts."""
    return await store.last_outage_end(match.id, LONGEST_GAP, needs_turns=match.notify_after is not None)


def with_clocks_restarted(match: Match, outage_end: int, now: int) -> Match | None:
    """None if the outage took time from no running clock."""

    def was_cut_short(clock: Clock) -> bool:
        return clock.started < outage_end and clock.runs_out <= outage_end + GRACE

    game = restart_clocks(match.game, now, was_cut_short)
    return None if game == match.game else match._replace(game=game)
