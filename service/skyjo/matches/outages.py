"""Time in which no replica could store a move costs nobody a turn or a seat.

Every replica writes a heartbeat to the store, which keeps when the last gap between two of them ended.
"""

from skyjo import timing
from skyjo.engine.clocks import Clock, restart_clocks
from skyjo.model.match import Match
from skyjo.store.errors import StoreError
from skyjo.store.interface import Store
from skyjo.units import SECOND

HEARTBEAT_INTERVAL = 500
RETRY_PAUSE = 50  # This is short, since the next heartbeat dates the end of the outage.
LONGEST_GAP = 2 * SECOND  # A longer one is an outage.
GRACE = 10 * SECOND  # After an outage, players have this long to find their way back.


async def send_heartbeat(store: Store) -> bool:
    """Sends one heartbeat, and tells whether the store took it."""
    try:
        await store.heartbeats.send(LONGEST_GAP)
    except StoreError:  # The gap that this leaves is the record of it.
        return False
    return True


async def send_heartbeats(store: Store) -> None:
    """Sends heartbeats for as long as the replica runs."""
    while True:
        is_stored = await send_heartbeat(store)
        await timing.sleep(HEARTBEAT_INTERVAL if is_stored else RETRY_PAUSE)


async def last_end(store: Store, match: Match) -> int:
    """When the last outage ended for this game. Raises `StoreError` while one lasts."""
    return await store.heartbeats.last_outage_end(match.id, LONGEST_GAP, needs_turns=match.notify_after is not None)


def with_clocks_restarted(match: Match, outage_end: int, now: int) -> Match | None:
    """The match with the clocks that an outage cut short started again, or None if there are none."""

    def was_cut_short(clock: Clock) -> bool:
        return clock.started < outage_end and clock.runs_out <= outage_end + GRACE

    game = restart_clocks(match.game, now, was_cut_short)
    return None if game == match.game else match._replace(game=game)
